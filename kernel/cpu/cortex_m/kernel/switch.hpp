// Hands the CPU to a group and takes it back. The kernel runs on the main stack; a group runs
// unprivileged on the process stack, so it cannot hold interrupts back.

#ifndef AE_CPU_CORTEX_M_KERNEL_SWITCH_HPP
#define AE_CPU_CORTEX_M_KERNEL_SWITCH_HPP

#include <cstdint>

#include "base/time.hpp"
#include "cpu/cortex_m/group_abi.hpp"

namespace ae::cortex_m {

// What the CPU pushes when it takes an exception, before any floating-point registers.
struct exception_frame {
  std::uint32_t r0 = 0, r1 = 0, r2 = 0, r3 = 0, r12 = 0, lr = 0, pc = 0, status = 0;
};

enum class ending : std::uint8_t { yielded, crashed, overran };

struct group_exit {
  ending how;
  std::uint32_t value;  // What it yielded.
  // Where its registers were stacked, unless that failed, and its frame pointer.
  std::uintptr_t stacked_at;
  std::uintptr_t frame;
};

// The deadline is looked at a few times a second.
group_exit enter_group(group_entry entry, std::uint32_t argument, void* stack_top, micros deadline);

// For the vector table.
void on_supervisor_call();
void on_system_tick();
void on_fault();

}  // namespace ae::cortex_m

#endif
