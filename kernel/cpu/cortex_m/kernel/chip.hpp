// What the Cortex-M port needs of a chip. A chip also puts its interrupt vectors in `.head.1`.

#ifndef AE_CPU_CORTEX_M_KERNEL_CHIP_HPP
#define AE_CPU_CORTEX_M_KERNEL_CHIP_HPP

#include <cstdint>
#include <optional>

#include "base/time.hpp"

namespace ae::chip {

// Starts the clocks and the drivers.
void start();

// Also called from exception handlers.
micros now();
std::uint32_t random();

// Returns once `time` has come or the console has input, and may return sooner.
void sleep_until(micros time);

// Waits if the line is behind.
void console_put(std::uint8_t byte);
std::optional<std::uint8_t> console_take();
// Returns once the last byte has left the pin.
void console_flush();

}  // namespace ae::chip

#endif
