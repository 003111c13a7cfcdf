// What a real CPU supplies for fibers, in assembly.

#ifndef AE_CPU_STACK_SWITCH_HPP
#define AE_CPU_STACK_SWITCH_HPP

#include <cstdint>

#include "fiber/port.hpp"

namespace ae::group::port {

// Goes on where `to` was saved. Returns when something switches to `*save`.
void switch_stack(std::uintptr_t* save, std::uintptr_t to);
// The same for an empty stack. When `entry` ends, it switches to what `*save` holds by then.
void start_on_stack(std::uintptr_t* save, std::uintptr_t top, void (*entry)());

}  // namespace ae::group::port

#endif
