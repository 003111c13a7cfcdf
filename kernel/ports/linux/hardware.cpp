// Of hardware.hpp, a Linux node has only the flash: a mapped file. Each byte is kept inverted, so
// that a new file, which is all zeros and takes no room, reads as erased.

#include "library/hardware.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "ports/linux/system.hpp"

extern "C" {
// The node fills it in before the group starts: see group_abi.hpp.
constinit std::span<std::uint8_t> ae_storage;
}

namespace ae::hardware {
namespace {

bool has_changed = false;
// For good, as Linux reports a page that it could not write only once.
bool has_failed = false;

}  // namespace

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  std::ranges::transform(ae_storage.subspan(address, into.size()), into.begin(), std::bit_not());
}

bool write_flash(std::uint32_t address, std::uint32_t word) {
  *reinterpret_cast<std::uint32_t*>(&ae_storage[address]) |= ~word;
  has_changed = true;
  return true;
}

bool erase_flash(std::uint32_t address) {
  // As `hostStorage` in packages/manifest-model/src/platforms.ts.
  constexpr std::size_t block_size = std::size_t{64} * 1024;
  std::ranges::fill(ae_storage.subspan(address, block_size), 0);
  has_changed = true;
  return true;
}

bool settle_flash() {
  constexpr int and_wait = 4;  // MS_SYNC
  if (std::exchange(has_changed, false)) {
    has_failed |=
        sys::call(sys::number::msync, ae_storage.data(), ae_storage.size(), and_wait) != 0;
  }
  return !has_failed;
}

}  // namespace ae::hardware
