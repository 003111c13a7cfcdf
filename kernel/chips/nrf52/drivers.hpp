// What the drivers offer one another. The rest of them implements cpu/cortex_m/kernel/chip.hpp.

#ifndef AE_CHIPS_NRF52_DRIVERS_HPP
#define AE_CHIPS_NRF52_DRIVERS_HPP

#include "chips/nrf52/board.hpp"

namespace ae::nrf52 {

void restore_uicr();

void start_timers();
void on_alarm_interrupt();

void start_console(const board& pins);
void on_console_interrupt();
void on_second_uart_interrupt();

// Set by `open_radio`. A vector that named the handler would link the driver into every image.
inline void (*radio_handler)();

}  // namespace ae::nrf52

#endif
