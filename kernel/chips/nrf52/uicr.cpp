// The settings that the chip reads from its UICR as it resets. Copying a file to a board's drive
// erases them, and so does unlocking the chip, so every image puts back what a board needs.

#include "chips/nrf52/drivers.hpp"
#include "chips/nrf52/nvmc.hpp"

namespace ae::nrf52 {
namespace {

using cortex_m::reg;

void store_if_erased(std::uintptr_t setting, std::uint32_t value) {
  if (reg(setting) == nvmc::erased) nvmc::program(setting, value);
}

// From build code B of the nRF52833, and F of the nRF52840. A variant reads as "AAB0", or is
// erased.
bool locks_itself() {
  const std::uint32_t part = reg(0x1000'0100);
  const std::uint32_t build_code = (reg(0x1000'0104) >> 8U) & 0xFFU;
  return build_code >= (part == 0x52833 ? 'B' : 'F') && build_code <= 'Z';
}

// Newer chips shut their probe out at power-up, unless the UICR and then the firmware say not to.
void keep_debug_port_open() {
  constexpr std::uintptr_t stored_protection = 0x1000'1208;
  constexpr std::uintptr_t disable_protection = 0x4000'0558;
  // Stored in an older chip, the same value locks it.
  constexpr std::uint32_t open = 0x5A;
  if (!locks_itself()) return;
  store_if_erased(stored_protection, open);
  reg(disable_protection) = reg(stored_protection);
}

// A reset button does nothing unless both words name its pin. It works from the next reset on.
void connect_reset_pin() {
  constexpr std::uintptr_t reset_pins = 0x1000'1200;
  constexpr std::uint32_t p0_18 = 18;
  store_if_erased(reset_pins, p0_18);
  store_if_erased(reset_pins + 4, p0_18);
}

}  // namespace

void restore_uicr() {
  keep_debug_port_open();
  connect_reset_pin();
}

}  // namespace ae::nrf52
