// Of hardware.hpp, a Linux node has only the flash: a mapped file. Each byte is kept inverted, so
// that a new file, which is all zeros and takes no room, reads as erased.

#include "library/hardware.hpp"

#include <algorithm>
#include <functional>

extern "C" {
// The node fills it in before the group starts: see group_abi.hpp.
constinit std::span<std::uint8_t> ae_storage;
}

namespace ae::hardware {

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  std::ranges::transform(ae_storage.subspan(address, into.size()), into.begin(), std::bit_not());
}

bool write_flash(std::uint32_t address, std::uint32_t word) {
  *reinterpret_cast<std::uint32_t*>(&ae_storage[address]) |= ~word;
  return true;
}

bool erase_flash(std::uint32_t address) {
  // As `hostStorage` in packages/manifest-model/src/platforms.ts.
  constexpr std::size_t block_size = std::size_t{64} * 1024;
  std::ranges::fill(ae_storage.subspan(address, block_size), 0);
  return true;
}

bool settle_flash() { return true; }

}  // namespace ae::hardware
