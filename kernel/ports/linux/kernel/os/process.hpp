// What Linux gives this process when it starts.

#ifndef AE_PORTS_LINUX_KERNEL_OS_PROCESS_HPP
#define AE_PORTS_LINUX_KERNEL_OS_PROCESS_HPP

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace ae::linux_port {

// Call it first, with the stack pointer at entry.
void read_start_up(const std::uintptr_t* stack);

// With the program's name first, and a null after the last.
std::span<const char* const> command_line();
// A descriptor for this executable.
int open_self();
// Replaces this process with a fresh run of the executable `self`, with no environment.
[[noreturn]] void execute(int self, const char* const* arguments);

// Since the node's boot. All of its processes are given the same origin.
micros now();
micros clock_origin();
void set_clock_origin(micros origin);

[[noreturn]] void exit_process(int status);
// Prints the parts as one line on standard error, and ends with status 2.
[[noreturn]] void give_up(std::initializer_list<std::string_view> parts);
// The result of a system call, or gives up with "cannot `action`" and the reason.
long must(long result, std::string_view action);

// These block. False if the other end has gone.
bool read_all(int descriptor, std::span<std::uint8_t> to);
bool write_all(int descriptor, byte_view from);

}  // namespace ae::linux_port

#endif
