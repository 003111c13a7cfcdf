// The time, from the time-stamp counter, and alarms, from the APIC's timer.

#ifndef AE_PORTS_VM_KERNEL_CLOCK_HPP
#define AE_PORTS_VM_KERNEL_CLOCK_HPP

#include "base/time.hpp"
#include "ports/vm/group_abi.hpp"

namespace ae::vm {

// Until it is measured, a guess that serves a panic.
inline clock_rate the_clock{.ticks_at_boot = 0, .micros_per_tick = (1ULL << 32U) / 3000};

inline micros now() { return the_clock.now(); }

// Measures both counters against the PIT, whose rate is the same on every PC. It takes 4 ms.
void start_clock();

// An interrupt comes by then, and perhaps sooner.
void interrupt_by(micros time);

// Returns after an interrupt, and by `time` at the latest.
void sleep_until(micros time);

}  // namespace ae::vm

#endif
