#include "../detector/vision.hpp"
#include "names.hpp"
#include "service.hpp"
#include "silhouettes.hpp"

struct silhouette {
  wildlife::species animal;
  std::span<const std::string_view> rows;
};

constexpr silhouette silhouettes[] = {
    {wildlife::species::deer, deer},
    {wildlife::species::boar, boar},
    {wildlife::species::fox, fox},
    {wildlife::species::hare, hare},
};

// Names an animal by the silhouette that its outline overlaps most, and records the sighting.
class recognizer : public ae::service {
 public:
  ae::task<wildlife::outcome> handle(const wildlife::image& frame) {
    if (!vision::is_whole(frame)) co_return ae::error::failed;
    const vision::blob blob = vision::largest_blob(frame);
    if (blob.pixels.empty()) co_return wildlife::outcome::no_animal;

    wildlife::sighting seen = identify(blob);
    seen.portrait = portrait(frame, blob.bounds());
    ae::log(name_of(seen.animal), "with a match of", seen.match, "%");
    auto number = co_await deps.database.record(seen);
    if (!number) co_return number.error();
    co_return wildlife::outcome::recorded;
  }

 private:
  wildlife::sighting identify(const vision::blob& blob) const {
    wildlife::sighting best;
    for (const silhouette& shape : silhouettes) {
      const auto match = std::max(overlap(blob, shape, false), overlap(blob, shape, true));
      if (match > best.match) best = {.animal = shape.animal, .match = match};
    }
    if (best.match < config.least_match) best.animal = wildlife::species::unknown;
    return best;
  }

  // Intersection over union, in percent, with the silhouette stretched to the blob's bounds.
  static std::uint8_t overlap(const vision::blob& blob, const silhouette& shape, bool faces_left) {
    const vision::box bounds = blob.bounds();
    const auto covers = [&](int x, int y) {
      const std::string_view row = shape.rows[y * shape.rows.size() / bounds.height];
      return row[(faces_left ? bounds.width - 1 - x : x) * row.size() / bounds.width] == '#';
    };
    std::size_t covered = 0;
    for (int y = 0; y < bounds.height; ++y) {
      for (int x = 0; x < bounds.width; ++x) covered += covers(x, y);
    }
    std::size_t shared = 0;
    for (const auto [x, y] : blob.pixels) shared += covers(x - bounds.left, y - bounds.top);
    return static_cast<std::uint8_t>(100 * shared / (covered + blob.pixels.size() - shared));
  }

  // A square around the animal, small enough for one record of the database.
  static wildlife::image portrait(const wildlife::image& frame, vision::box animal) {
    const int side = std::max(animal.width, animal.height) + 6;
    const int left = animal.left - (side - animal.width) / 2;
    const int top = animal.top - (side - animal.height) / 2;
    return vision::resample(frame, {left, top, side, side}, 31, 31);
  }
};

AE_SERVICE(recognizer);
