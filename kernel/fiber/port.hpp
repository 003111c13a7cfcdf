// How a CPU changes stacks. Each group port has its own definitions.

#ifndef AE_FIBER_PORT_HPP
#define AE_FIBER_PORT_HPP

#include <cstddef>
#include <cstdint>

extern "C" {
// The stack pointer must stay above this. 0 outside a fiber.
extern std::uintptr_t ae_stack_limit;

// In a service that has fibers, the compiler calls this once each function has made its frame. Past
// the limit, it moves the stack pointer back there and calls `ae_stack_overflowed`.
void __cyg_profile_func_enter_bare();
[[noreturn]] void ae_stack_overflowed();
}

namespace ae::group::port {

struct fiber_stack {
  std::uintptr_t bottom = 0;
  std::uintptr_t top = 0;
  std::uintptr_t inside = 0;   // The fiber's stack pointer while it waits. 0 before it starts.
  std::uintptr_t outside = 0;  // That of what resumed it.
};

// Room below the limit for the runtime and the C library, whose functions do not check.
extern const std::size_t fiber_stack_margin;

// Runs `entry` on the stack, or goes on from `leave_fiber`. Returns when it leaves or ends.
void enter_fiber(fiber_stack& stack, void (*entry)());
void leave_fiber(fiber_stack& stack);

}  // namespace ae::group::port

#endif
