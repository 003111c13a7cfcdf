// The nRF52833 and nRF52840, which are alike in all that is used here.

#include "cpu/cortex_m/kernel/chip.hpp"

#include <array>

#include "chips/nrf52/drivers.hpp"
#include "chips/nrf52/peripheral.hpp"

namespace ae::nrf52 {
namespace {

// The internal oscillator can be off by more than a UART forgives, and the radio needs the crystal.
void start_crystal() {
  constexpr std::uint32_t task_start = 0x000;
  constexpr std::uint32_t event_started = 0x100;
  clock_control.clear(event_started);
  clock_control.trigger(task_start);
  clock_control.await(event_started);
}

void enable_instruction_cache() {
  constexpr std::uint32_t cache_configuration = 0x540;
  flash_control[cache_configuration] = 1;
}

// Otherwise DMA can leave the sleeping chip drawing 350 microamps more (erratum 246).
void mend_sleep_current() { cortex_m::reg(0x4007'AC84) = 2; }

constexpr std::size_t interrupt_count = 48;

[[gnu::used, gnu::section(".head.1")]] constexpr auto vectors = [] {
  std::array<cortex_m::handler, interrupt_count> table{};
  table.fill(cortex_m::reset_system);
  table[radio.interrupt()] = [] { radio_handler(); };
  table[uarte0.interrupt()] = on_console_interrupt;
  table[uarte1.interrupt()] = on_second_uart_interrupt;
  table[timer2.interrupt()] = on_alarm_interrupt;
  return table;
}();

}  // namespace
}  // namespace ae::nrf52

void ae::chip::start() {
  feed_watchdog();
  nrf52::restore_uicr();
  nrf52::enable_instruction_cache();
  nrf52::mend_sleep_current();
  nrf52::start_crystal();
  nrf52::start_timers();
  nrf52::start_console(nrf52::this_board);
}
