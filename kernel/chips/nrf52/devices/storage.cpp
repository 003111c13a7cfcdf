// The flash controller reports no errors, so each change is read back.

#include <cstring>

#include "chips/nrf52/nvmc.hpp"
#include "library/hardware.hpp"

namespace ae::hardware {

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  std::memcpy(into.data(), reinterpret_cast<const void*>(address), into.size());
}

bool write_flash(std::uint32_t address, std::uint32_t word) {
  return nrf52::nvmc::program(address, word) && cortex_m::reg(address) == word;
}

bool erase_flash(std::uint32_t address) {
  bool is_erased = nrf52::nvmc::erase(address);
  for (std::uint32_t offset = 0; is_erased && offset < nrf52::nvmc::page_size; offset += 4) {
    is_erased = cortex_m::reg(address + offset) == nrf52::nvmc::erased;
  }
  return is_erased;
}

bool settle_flash() { return true; }

}  // namespace ae::hardware
