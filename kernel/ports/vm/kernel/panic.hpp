#ifndef AE_PORTS_VM_KERNEL_PANIC_HPP
#define AE_PORTS_VM_KERNEL_PANIC_HPP

#include <cstdint>
#include <string_view>

namespace ae::vm {

// Says on the console why the kernel cannot go on, and restarts the machine.
[[noreturn]] void panic(std::string_view reason, std::uintptr_t address = 0);

// The same for what a restart would not cure. The machine then stays halted.
[[noreturn]] void give_up(std::string_view reason);

// First lets the time pass that the kernel counts on between two lives.
[[noreturn]] void restart_machine();

}  // namespace ae::vm

#endif
