// Runs a group's code so that a fault, or a turn that never ends, comes back as a result.

#ifndef AE_PORTS_LINUX_KERNEL_LOADING_GUARD_HPP
#define AE_PORTS_LINUX_KERNEL_LOADING_GUARD_HPP

#include <cstdint>

#include "base/fault.hpp"
#include "base/time.hpp"

namespace ae::linux_port {

struct ending {
  enum kind : std::uint8_t { returned, faulted, overran };

  kind how = returned;
  micros result = 0;
  // Unless it returned: why, if the signal says, and where it was.
  fault cause = fault::trap;
  std::uintptr_t instruction = 0;
  std::uintptr_t frame = 0;
};

// Sets this process's signals up. `on_own_fault` is for one outside any group, and must not return.
void catch_signals(void (*on_own_fault)());
// A descriptor that has input once a child has ended.
int open_child_signals();

// The watchdog counts the CPU time of this process, so it never wakes one that sleeps.
void start_watchdog();
void stop_watchdog();

ending run_guarded(micros (*function)(), std::uint8_t* stack_top, std::uint32_t watchdog_ms);

}  // namespace ae::linux_port

#endif
