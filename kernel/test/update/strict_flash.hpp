// A model of a chip's flash, which fails the test if it is used against the chip's rules.

#ifndef AE_TEST_UPDATE_STRICT_FLASH_HPP
#define AE_TEST_UPDATE_STRICT_FLASH_HPP

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "update/flash.hpp"

namespace rig {

// doctest's own REQUIRE is too slow for each of millions of words.
inline void rule(bool holds, const char* breach) {
  if (!holds) FAIL(std::string(breach));
}

using ae::byte_view;
using ae::update::address;
using u32 = std::uint32_t;

struct geometry {
  // Where each unit of erasing starts, the loader's first, and then where the storage does.
  std::vector<address> borders;
  u32 most_writes;  // To one word, between erases.
};

// A write, or with no word, an erase.
struct operation {
  address place;
  std::optional<u32> word;
};

class strict_flash final : public ae::update::flash {
 public:
  // It starts as another program left it.
  explicit strict_flash(const geometry& shape)
      : shape_(&shape),
        bytes_(shape.borders.back() - shape.borders.front(), 0x5A),
        writes_(bytes_.size() / 4, 1),
        doubts_(bytes_.size() / 4, none) {}

  // Hears of each change before it is made.
  std::function<void(const operation&)> before;
  // The range that the CPU runs from.
  std::pair<address, address> in_use;
  // A word that stays erased, whatever is written.
  address worn = 0;

  byte_view view(address start, u32 size) override {
    rule(start >= first() && start - first() + size <= bytes_.size(), "a read of other memory");
    return byte_view(bytes_).subspan(start - first(), size);
  }

  bool starts_unit(address place) override {
    return std::ranges::binary_search(shape_->borders, place);
  }

  bool erase(address unit) override {
    rule(is_changeable(unit) && starts_unit(unit), "an erase of the loader, storage or no unit");
    rule(unit >= in_use.second || end_of(unit) <= in_use.first, "an erase of the running image");
    if (before) before({unit, std::nullopt});
    fill(unit, end_of(unit), 0xFF);
    mark(unit, none);
    return true;
  }

  bool program(address place, u32 word) override {
    rule(is_changeable(place) && place % 4 == 0, "a write to the loader, storage or no word");
    rule(place >= in_use.second || place < in_use.first, "a write to the running image");
    rule(doubts_[index_of(place)] != erase_torn, "a write to a unit whose erase was cut short");
    rule((word_at(place) & word) == word, "a write that would have to set a bit");
    rule(writes_[index_of(place)] < shape_->most_writes, "one write too many to a word");
    if (before) before({place, word});
    if (place == worn) return false;
    store(place, word, none);
    return true;
  }

  // Leaves it partly done.
  void tear(const operation& cut, std::mt19937& luck) {
    if (!cut.word) return tear_erase(cut.place, luck);
    const std::array<u32, 4> still_set = {0, 1U << (luck() % 32), static_cast<u32>(luck()), ~0U};
    const u32 left = word_at(cut.place) & (*cut.word | still_set.at(luck() % still_set.size()));
    // A write that has moved no bit is taken not to have begun.
    if (left != word_at(cut.place)) store(cut.place, left, word_torn);
  }

  // Whether none of it was left by a change that was cut short, and so may fade.
  bool is_firm(address start, u32 size) {
    return std::memchr(&doubts_[index_of(start)], word_torn, size / 4) == nullptr &&
           std::memchr(&doubts_[index_of(start)], erase_torn, size / 4) == nullptr;
  }

  void flip_bit(address place) { bytes_[place - first()] ^= 1U; }

 private:
  enum doubt : std::uint8_t { none, word_torn, erase_torn };

  address first() const { return shape_->borders.front(); }
  address end_of(address unit) const { return *std::ranges::upper_bound(shape_->borders, unit); }
  u32 index_of(address place) const { return (place - first()) / 4; }

  bool is_changeable(address place) const {
    return place >= shape_->borders[1] && place < shape_->borders.back();
  }

  u32 word_at(address place) const {
    u32 word = 0;
    std::memcpy(&word, &bytes_[place - first()], sizeof word);
    return word;
  }

  void store(address place, u32 word, doubt left) {
    std::memcpy(&bytes_[place - first()], &word, sizeof word);
    ++writes_[index_of(place)];
    doubts_[index_of(place)] = left;
  }

  void fill(address from, address to, std::uint8_t value) {
    std::memset(&bytes_[from - first()], value, to - from);
  }

  void mark(address unit, doubt left) {
    const u32 words = (end_of(unit) - unit) / 4;
    std::memset(&writes_[index_of(unit)], 0, words);
    std::memset(&doubts_[index_of(unit)], left, words);
  }

  // It may look done, or untouched. Some chips clear a unit first, so bits may go either way.
  void tear_erase(address unit, std::mt19937& luck) {
    const address end = end_of(unit);
    const address middle = unit + (luck() % (end - unit));
    const u32 way = luck() % 5;
    if (way == 0) fill(unit, end, 0xFF);
    if (way == 1) fill(middle, end, 0xFF);
    if (way == 2) fill(unit, middle, 0);
    for (address at = unit; way == 3 && at < end; at += 1 + (luck() % 100)) {
      bytes_[at - first()] |= luck();
    }
    mark(unit, erase_torn);
  }

  const geometry* shape_;
  std::vector<std::uint8_t> bytes_;
  // For each word.
  std::vector<std::uint8_t> writes_;
  std::vector<doubt> doubts_;
};

}  // namespace rig

#endif
