// The first serial port, a 16550. It carries the owner's channel, and a few lines of text.

#ifndef AE_PORTS_VM_DEVICES_CONSOLE_HPP
#define AE_PORTS_VM_DEVICES_CONSOLE_HPP

#include <cstdint>
#include <optional>
#include <string_view>

namespace ae::vm::console {

// Enough for `put`. It needs nothing else of the kernel.
void start();
void start_receiving();

// Waits if the line is behind.
void put(std::uint8_t byte);
void print(std::string_view text);
// Between two packets, where a reader of those drops it as noise.
void print_line(std::string_view text);
std::optional<std::uint8_t> take();

}  // namespace ae::vm::console

#endif
