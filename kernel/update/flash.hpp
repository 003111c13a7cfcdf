// The flash that holds a board's images, as its loader and its updater see it.
// docs/internals/formats.md has the layout.

#ifndef AE_UPDATE_FLASH_HPP
#define AE_UPDATE_FLASH_HPP

#include <array>
#include <cstdint>
#include <cstring>

#include "base/bytes.hpp"

namespace ae::update {

using address = std::uint32_t;

// Each part starts on a unit of erasing. manifest-model's board-slots.ts has the figures.
struct layout {
  std::array<address, 2> records;
  std::uint32_t record_size;
  std::array<address, 2> slots;
  std::uint32_t slot_size;
};

// The power may fail in any change, which is then left partly done.
class flash {
 public:
  virtual byte_view view(address start, std::uint32_t size) = 0;
  virtual bool starts_unit(address place) = 0;
  // Each is false unless it reads back as it should.
  [[nodiscard]] virtual bool erase(address unit) = 0;
  [[nodiscard]] virtual bool program(address place, std::uint32_t word) = 0;

  // `data` is a whole number of words.
  [[nodiscard]] bool write(address start, byte_view data) {
    for (; const auto word = take<std::uint32_t>(data); start += sizeof *word) {
      if (!program(start, *word)) return false;
    }
    return true;
  }

  bool is_blank(address start, std::uint32_t size) {
    // The first is erased, and each of the others is as the one before.
    const byte_view held = view(start, size);
    return held[0] == 0xFF && std::memcmp(held.data(), &held[1], size - 1) == 0;
  }

 protected:
  ~flash() = default;
};

}  // namespace ae::update

#endif
