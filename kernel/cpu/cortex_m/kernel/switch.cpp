// The kernel enters a group by an SVC whose handler returns to a frame made up on the group's
// stack. The kernel's own frame waits on the main stack, for whichever exception ends the turn.

#include "cpu/cortex_m/kernel/switch.hpp"

#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/kernel/chip.hpp"
#include "cpu/cortex_m/program.hpp"

namespace ae::cortex_m {
namespace {

constexpr std::uint32_t thumb_state = 1U << 24U;
constexpr std::uint32_t supervisor_call_exception = 11;
constexpr std::uint32_t system_tick_exception = 15;
constexpr std::uintptr_t handler_state = 0xE000'ED24;
constexpr std::uint32_t supervisor_call_pending = 1U << 15U;

micros turn_deadline;
group_exit last_exit;

// Saves the registers that an exception does not, since a group that crashes restores none.
[[gnu::naked]] void switch_to(exception_frame* /*frame*/) {
  asm("push {r3-r11, lr}\n"
      "vpush {s16-s31}\n"
      "msr psp, r0\n"
      "svc 0\n"
      "vpop {s16-s31}\n"
      "pop {r3-r11, pc}");
}

// Returns how the turn ends, or nothing if the group goes on.
std::optional<ending> serve(std::uint32_t exception, exception_frame& frame) {
  if (exception == system_tick_exception) {
    return chip::now() < turn_deadline ? std::nullopt : std::optional(ending::overran);
  }
  // After a fault, the frame may not have been written.
  if (exception != supervisor_call_exception) return ending::crashed;
  switch (static_cast<kernel_call>(frame.r0)) {
    case kernel_call::now: {
      const micros time = chip::now();
      frame.r0 = static_cast<std::uint32_t>(time);
      frame.r1 = static_cast<std::uint32_t>(time >> 32U);
      return std::nullopt;
    }
    case kernel_call::yield:
      last_exit.value = frame.r1;
      return ending::yielded;
    default:
      return ending::crashed;
  }
}

}  // namespace

// These have plain names for the assembly below.
extern "C" {

[[gnu::used, noreturn]] void ae_kernel_fault() { reset_system(); }

[[gnu::used]] bool ae_group_goes_on(std::uint32_t exception, exception_frame* frame,
                                    std::uintptr_t frame_pointer) {
  // A stack that has run down this far went through the kernel's memory.
  if (address_of(frame) < address_of(ae_bss_end)) reset_system();
  const std::optional<ending> end = serve(exception, *frame);
  if (!end) return true;
  last_exit.how = *end;
  last_exit.stacked_at = address_of(frame);
  last_exit.frame = frame_pointer;
  // An SVC that faulted while stacking is still pending, and would pass for the kernel's.
  reg(handler_state) = reg(handler_state) & ~supervisor_call_pending;
  return false;
}

[[gnu::used, gnu::naked]] void ae_exception_in_group() {
  asm("push {r0, lr}\n"
      "mrs r0, ipsr\n"
      "mrs r1, psp\n"
      "mov r2, r7\n"
      "bl ae_group_goes_on\n"
      "cbz r0, 1f\n"
      "pop {r0, pc}\n"
      "1: add sp, #8\n"
      "msr control, r0\n"  // Privileged again,
      "isb\n"
      "pop {r0, pc}");  // and back to the kernel's SVC.
}

}  // extern "C"

// In a handler, bit 2 of lr says that the interrupted code was on the process stack.

[[gnu::naked]] void on_supervisor_call() {
  asm("tst lr, #4\n"
      "bne ae_exception_in_group\n"
      "push {r0, lr}\n"
      "movs r0, #1\n"
      "msr control, r0\n"  // Unprivileged,
      "isb\n"
      "mvn lr, #2\n"  // in thread mode, on the process stack.
      "bx lr");
}

[[gnu::naked]] void on_system_tick() {
  asm("tst lr, #4\n"
      "bne ae_exception_in_group\n"
      "bx lr");
}

[[gnu::naked]] void on_fault() {
  asm("tst lr, #4\n"
      "bne ae_exception_in_group\n"
      "b ae_kernel_fault");
}

group_exit enter_group(group_entry entry, std::uint32_t argument, void* stack_top,
                       micros deadline) {
  auto* frame = static_cast<exception_frame*>(stack_top) - 1;
  *frame = {
      .r0 = argument, .pc = reinterpret_cast<std::uintptr_t>(entry) & ~1U, .status = thumb_state};
  turn_deadline = deadline;
  last_exit = {};
  barrier();
  switch_to(frame);
  barrier();
  return last_exit;
}

}  // namespace ae::cortex_m
