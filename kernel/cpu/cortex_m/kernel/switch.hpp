// Hands the CPU to a group and takes it back. The kernel runs on the main stack; a group runs
// unprivileged on the process stack, so it cannot hold interrupts back.

#ifndef AE_CPU_CORTEX_M_KERNEL_SWITCH_HPP
#define AE_CPU_CORTEX_M_KERNEL_SWITCH_HPP

#include <array>
#include <cstdint>

#include "base/fault.hpp"
#include "cpu/cortex_m/group_abi.hpp"

namespace ae::cortex_m {

// What the CPU pushes when it takes an exception. A group starts with the FPU in use, and cannot
// change that, so no handler's registers are ever left for it to read.
struct exception_frame {
  std::uint32_t r0 = 0, r1 = 0, r2 = 0, r3 = 0, r12 = 0, lr = 0, pc = 0, status = 0;
  std::array<std::uint32_t, 16> s0_to_s15 = {};
  std::uint32_t fpu_status = 0, reserved = 0;

  kernel_call call() const {
    return r0 <= UINT8_MAX ? static_cast<kernel_call>(r0) : kernel_call::halt;
  }
};

// The rest of a group's registers, while it is not running.
struct context {
  static constexpr std::size_t frame_pointer_index = 3;  // r7

  exception_frame* frame = nullptr;  // Anywhere at all, after a fault.
  std::array<std::uint32_t, 8> r4_to_r11 = {};
  std::array<std::uint32_t, 16> s16_to_s31 = {};

  // Makes it the start of a function. Its other registers hold only what the group itself left.
  void begin(group_entry entry, std::uint32_t memory, micros now, exception_frame& top_of_stack);
  std::uintptr_t frame_pointer() const { return r4_to_r11[frame_pointer_index]; }
};

class call_server {
 public:
  // Runs in the handler of a group's SVC. False if the group is not to go on.
  virtual bool serve(exception_frame& frame) = 0;

 protected:
  ~call_server() = default;
};

enum class ending : std::uint8_t { called, preempted, faulted };

struct group_exit {
  ending how;
  fault cause;  // Unless it was preempted.
};

// Runs a group until it faults, makes a call that ends its turn, or has had one time slice.
group_exit run_slice(context& group, call_server& calls);

// Ends a slice that was already running at the last call. A chip whose tick stops while the CPU
// sleeps calls this from a timer that does not, since any group can execute `wfi`.
void end_overdue_slice();

// For the vector table.
void on_supervisor_call();
void on_system_tick();
void on_fault();

}  // namespace ae::cortex_m

#endif
