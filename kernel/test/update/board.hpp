// A board's real loader and installer, over the model of its flash. power-cuts.slow.test.ts leaves
// the board's description, and the packages that it has sealed, in the working directory.

#ifndef AE_TEST_UPDATE_BOARD_HPP
#define AE_TEST_UPDATE_BOARD_HPP

#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <string>

#include "test/update/strict_flash.hpp"
#include "update/installer.hpp"
#include "update/loader.hpp"

namespace rig {

using namespace ae::update;
using data = std::vector<std::uint8_t>;

inline const data& file(const std::string& name) {
  static std::map<std::string, data> read;
  if (!read.contains(name)) {
    std::ifstream stream(name, std::ios::binary);
    REQUIRE_MESSAGE(stream.is_open(), name);
    read[name].assign(std::istreambuf_iterator<char>(stream), {});
  }
  return read[name];
}

template <class Record>
Record read_off(byte_view& input) {
  return ae::take<Record>(input).value_or(Record{});
}

struct description {
  layout places;
  u32 node;
  u32 platform;
  ae::crypto::digest root;
  geometry shape;
};

inline const description& described() {
  static const description only = [] {
    byte_view rest = file("board");
    description read{read_off<layout>(rest),
                     read_off<u32>(rest),
                     read_off<u32>(rest),
                     read_off<ae::crypto::digest>(rest),
                     {{}, read_off<u32>(rest)}};
    while (const auto border = ae::take<address>(rest)) read.shape.borders.push_back(*border);
    return read;
  }();
  return only;
}

struct release {
  std::string name;

  const data& image(u32 slot_index) const { return file(name + "." + std::to_string(slot_index)); }
  byte_view header() const { return byte_view(file(name)).first(header_size); }

  data piece(u32 slot_index, u32 offset) const {
    const auto sealed = [](std::size_t size) { return size + (16 * ((size + 1023) / 1024)); };
    const std::size_t skipped = (slot_index == 0 ? 0 : sealed(image(0).size())) + sealed(offset);
    const std::size_t size = std::min<std::size_t>(piece_size, image(slot_index).size() - offset);
    const byte_view found = byte_view(file(name)).subspan(header_size + skipped, sealed(size));
    return {found.begin(), found.end()};
  }

  static constexpr u32 header_size = 168;
};

// From one boot to the next. `chip` is all that outlasts it.
class life {
 public:
  // Fails unless the loader starts one of these, whole.
  life(strict_flash& chip, std::initializer_list<const release*> candidates) : chip_(chip) {
    const description& board = described();
    chip.in_use = {};
    const u32 index = choose_slot(chip, board.places).value_or(2);
    rule(index < 2, "the loader starts nothing");
    const address start = board.places.slots.at(index);
    for (const release* each : candidates) {
      const data& image = each->image(index);
      if (std::memcmp(chip.view(start, image.size()).data(), image.data(), image.size()) != 0)
        continue;
      rule(chip.is_firm(start, image.size()), "the loader starts an image that may fade");
      runs = each;
      chip.in_use = {start, start + image.size()};
    }
    rule(runs != nullptr, "the loader starts neither the old image nor the new");
    updates = std::make_unique<installer>(chip, board.places, index,
                                          addressee{board.node, board.platform, board.root});
    has_all_revocations = updates->carry_revocations(list());
  }

  // Goes on from where the board says that it is, up to `limit`.
  refusal send(const release& next, u32 limit = UINT32_MAX) {
    refusal answer = updates->offer(next.header());
    while (answer == refusal::none && spare().received < std::min(spare().size, limit)) {
      data piece = next.piece(updates->spare_index(), spare().received);
      answer = updates->write(spare().received, piece);
    }
    return answer;
  }

  const slot& spare() const { return updates->spare(); }
  bool is_on_trial() const { return updates->running().state == slot_state::on_trial; }

  // As a board's port does when its owner tells it to.
  void revoke(std::uint64_t id) {
    address place = list();
    while (!chip_.is_blank(place, sizeof id)) place += sizeof id;
    rule(place < list() + revocation_room && chip_.write(place, ae::bytes_of(id)), "a full list");
  }

  bool refuses(std::uint64_t id) {
    for (byte_view ids = chip_.view(list(), revocation_room); !ids.empty();) {
      if (ae::take<std::uint64_t>(ids) == id) return true;
    }
    return false;
  }

  const release* runs = nullptr;
  std::unique_ptr<installer> updates;
  bool has_all_revocations = false;

 private:
  // An image here starts with where its table would end.
  address list() {
    byte_view start = chip_.view(chip_.in_use.first, 4);
    return chip_.in_use.first + read_off<u32>(start);
  }

  strict_flash& chip_;
};

// What a flasher leaves.
inline strict_flash flashed_with(const release& first) {
  const layout& places = described().places;
  strict_flash chip(described().shape);
  const data& image = first.image(0);
  const auto size = static_cast<u32>(image.size());
  for (address at = places.records[0]; at < places.slots[0] + size + revocation_room; at += 4) {
    if (chip.starts_unit(at)) REQUIRE(chip.erase(at));
  }
  ae::crypto::sha256 hash;
  hash.add(image);
  boot_state state{};
  state.slots[0] = {{0, size, size, 0, slot_state::confirmed, 0, 0}, hash.finish()};
  REQUIRE(chip.write(places.slots[0], image));
  REQUIRE(boot_record(chip, places).append(state));
  return chip;
}

}  // namespace rig

#endif
