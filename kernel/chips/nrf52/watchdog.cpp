// It starts the 32 kHz RC oscillator by itself. Nothing but a reset stops it, and a soft reset does
// not, so it may be found running, perhaps with another program's settings.

#include "chips/nrf52/peripheral.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"

namespace ae::chip {

void start_watchdog() {
  constexpr std::uint32_t task_start = 0x000;
  constexpr std::uint32_t reload_value = 0x504;
  constexpr std::uint32_t enabled_requests = 0x508;
  constexpr std::uint32_t configuration = 0x50C;
  // It pauses while a probe has halted the CPU, or it would cut flashing short.
  constexpr std::uint32_t runs_in_sleep_only = 1;
  constexpr std::uint32_t ticks_a_second = 32'768;

  nrf52::watchdog[configuration] = runs_in_sleep_only;
  nrf52::watchdog[reload_value] = watchdog_period / second * ticks_a_second;
  nrf52::watchdog[enabled_requests] = 1;
  nrf52::watchdog.trigger(task_start);
}

void feed_watchdog() {
  constexpr std::uint32_t first_request = 0x600;
  constexpr std::uint32_t reload = 0x6E52'4635;
  constexpr std::uint32_t request_count = 8;
#pragma unroll  // The kernel does this for every call that it carries.
  for (std::uint32_t index = 0; index < request_count; ++index) {
    nrf52::watchdog[first_request + (4 * index)] = reload;
  }
}

}  // namespace ae::chip
