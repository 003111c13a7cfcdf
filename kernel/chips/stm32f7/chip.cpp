// The STM32F746. RM0385 is its reference manual.

#include "cpu/cortex_m/kernel/chip.hpp"

#include <array>

#include "chips/stm32f7/drivers.hpp"

namespace ae::stm32f7 {
namespace {

constexpr std::size_t interrupt_count = 98;

[[gnu::used, gnu::section(".head.1")]] constexpr auto vectors = [] {
  std::array<cortex_m::handler, interrupt_count> table{};
  table.fill(cortex_m::reset_system);
  for (const unsigned usart :
       {usart1_interrupt, usart2_interrupt, usart3_interrupt, usart6_interrupt}) {
    table[usart] = on_usart_interrupt;
  }
  table[alarm_interrupt] = on_alarm_interrupt;
  table[ethernet_interrupt] = [] { ethernet_handler(); };
  return table;
}();

}  // namespace
}  // namespace ae::stm32f7

void ae::chip::start() {
  stm32f7::start_clocks(stm32f7::this_board);
  stm32f7::start_caches();
  stm32f7::start_timer();
  stm32f7::start_rng();
  stm32f7::start_console(stm32f7::this_board);
}
