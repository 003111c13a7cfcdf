// The chip has one bank, so whatever reads flash waits while it is changed: the whole node stands
// still for the 1 to 2 s of an erase. The MPU keeps storage out of the data cache, so there is
// nothing to invalidate.

#include <cstring>

#include "chips/stm32f7/flash_operation.hpp"
#include "library/hardware.hpp"

namespace ae::hardware {

using stm32f7::flash_operation;

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  std::memcpy(into.data(), reinterpret_cast<const void*>(address), into.size());
}

bool write_flash(std::uint32_t address, std::uint32_t word) {
  const flash_operation operation(flash_operation::program);
  cortex_m::reg(address) = word;
  return operation.succeeds() && cortex_m::reg(address) == word;
}

bool erase_flash(std::uint32_t address) {
  // Five smaller sectors make up the first 256 KiB, and the other three are that size each.
  constexpr std::uint32_t large_sector = 256 * 1024;
  const std::uint32_t index = (address - 0x0800'0000) / large_sector;
  if (address % large_sector != 0 || index < 1 || index > 3) return false;
  const flash_operation operation(flash_operation::erase(4 + index));
  operation.start_erasing();
  return operation.succeeds();
}

bool settle_flash() { return true; }

}  // namespace ae::hardware
