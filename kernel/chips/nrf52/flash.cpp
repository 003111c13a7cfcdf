// The kernel's and the boot loader's own use of flash.

#include "chips/nrf52/nvmc.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"

namespace ae::chip {

bool program_flash(std::uintptr_t address, std::uint32_t word) {
  return nrf52::nvmc::program(address, word) && cortex_m::reg(address) == word;
}

std::uint32_t erase_size_at(std::uintptr_t address) {
  return address % nrf52::nvmc::page_size == 0 ? nrf52::nvmc::page_size : 0;
}

bool erase_flash(std::uintptr_t address) { return nrf52::nvmc::erase(address); }

}  // namespace ae::chip
