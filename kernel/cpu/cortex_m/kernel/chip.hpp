// What the Cortex-M port needs of a chip. A chip also puts its interrupt vectors in `.head.1`.

#ifndef AE_CPU_CORTEX_M_KERNEL_CHIP_HPP
#define AE_CPU_CORTEX_M_KERNEL_CHIP_HPP

#include <cstdint>
#include <optional>

#include "base/time.hpp"
#include "node/links/byte_stream.hpp"

namespace ae::chip {

// Starts the clocks and the drivers.
void start();

// Also called from exception handlers.
micros now();
std::uint32_t random();

// Of a word that is erased. False if it does not read back.
bool program_flash(std::uintptr_t address, std::uint32_t word);
// Of the unit of erasing that starts there, or 0 if none does.
std::uint32_t erase_size_at(std::uintptr_t address);
bool erase_flash(std::uintptr_t address);

// Set by the interrupt handler of any line or link that has something for the kernel, which clears
// it before it looks at them all.
inline volatile bool has_news;

// Returns once `time` has come or `has_news` is set, and may return sooner.
void sleep_until(micros time);

// Once started, the watchdog resets the chip if it goes unfed for this long, asleep or not.
inline constexpr micros watchdog_period = 8 * second;
void start_watchdog();
void feed_watchdog();

// Waits if the line is behind.
void console_put(std::uint8_t byte);
std::optional<std::uint8_t> console_take();
// Returns once the last byte has left the pin.
void console_flush();

// A second UART, at 115200 baud and 8N1. Called once at most. A pin is 32 * port + number.
kernel::byte_stream& open_uart(std::uint32_t tx_pin, std::uint32_t rx_pin);

}  // namespace ae::chip

#endif
