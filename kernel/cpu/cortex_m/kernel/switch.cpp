// The kernel enters a group by an SVC whose handler returns to the frame on the group's stack. The
// kernel's own frame waits on the main stack, for whichever exception ends the slice. All
// exceptions have one priority, so none of those can come inside another.

#include "cpu/cortex_m/kernel/switch.hpp"

#include "cpu/cortex_m/cpu.hpp"

namespace ae::cortex_m {
namespace {

constexpr std::uint32_t supervisor_call_exception = 11;
constexpr std::uint32_t system_tick_exception = 15;

constexpr std::uintptr_t tick_control = 0xE000'E010;
constexpr std::uintptr_t tick_reload = 0xE000'E014;
constexpr std::uintptr_t tick_count = 0xE000'E018;
constexpr std::uint32_t on_cpu_clock = 0b100;
constexpr std::uint32_t counting_and_interrupting = 0b011;
// 2 ms at 64 MHz.
constexpr std::uint32_t slice_cycles = 128'000;

constexpr std::uintptr_t fault_status = 0xE000'ED28;
constexpr std::uintptr_t denied_address = 0xE000'ED34;

call_server* current_calls;
group_exit last_exit;
volatile bool is_slice_new;

// Exchanges the registers that an exception leaves alone.
[[gnu::naked]] void switch_to(context* /*group*/) {
  asm("push {r0, r4-r11, lr}\n"
      "vpush {s16-s31}\n"
      "ldm r0!, {r1, r4-r11}\n"
      "vldm r0, {s16-s31}\n"
      "msr psp, r1\n"
      "svc 0\n"
      "ldr r0, [sp, #64]\n"
      "mrs r1, psp\n"
      "stm r0!, {r1, r4-r11}\n"
      "vstm r0, {s16-s31}\n"
      "vpop {s16-s31}\n"
      "pop {r0, r4-r11, pc}");
}

fault cause_of(std::uint32_t status, const exception_frame* frame) {
  // Of the MPU, of the bus and of an instruction, from the lowest byte up.
  constexpr std::uint32_t stacking = 0x0000'1818;
  constexpr std::uint32_t fetch = 0x0002'0101;  // Or a jump out of Thumb state.
  constexpr std::uint32_t has_address = 0x0000'0080;
  constexpr std::uint32_t access = 0x0100'0602;  // Or one that is not aligned.
  constexpr std::uint32_t division = 0x0200'0000;
  const auto pointer_to = [](std::uintptr_t address) {
    constexpr std::uintptr_t near_null = 4096;
    return address < near_null ? fault::null_pointer : fault::wild_pointer;
  };
  // The frame is larger than any push, so it fails to fit wherever the stack has run out.
  if ((status & stacking) != 0) return fault::stack_overflow;
  if ((status & fetch) != 0) return pointer_to(frame->pc);
  if ((status & has_address) != 0) return pointer_to(reg(denied_address));
  if ((status & access) != 0) return fault::wild_pointer;
  return (status & division) != 0 ? fault::divide_by_zero : fault::trap;
}

// A fault while stacking leaves it or its cause pending, which would pass for the kernel's own.
void forget_faults(std::uint32_t status) {
  constexpr std::uintptr_t handler_state = 0xE000'ED24;
  constexpr std::uint32_t faults_and_call_pending = 0xFU << 12U;
  reg(handler_state) = reg(handler_state) & ~faults_and_call_pending;
  reg(fault_status) = status;
}

[[gnu::noinline, clang::minsize]] void note_interruption(std::uint32_t exception,
                                                         std::uint32_t status,
                                                         const exception_frame* frame) {
  if (status == 0 && exception == system_tick_exception) {
    last_exit.how = ending::preempted;
  } else {
    last_exit = {ending::faulted, cause_of(status, frame)};
    forget_faults(status);
  }
}

}  // namespace

// These have plain names for the assembly below.
extern "C" {

[[gnu::used, noreturn]] void ae_kernel_fault() { reset_system(); }

[[gnu::used]] bool ae_group_goes_on(std::uint32_t exception, exception_frame* frame) {
  // With no fault, the CPU has just written the frame with the group's own rights.
  const std::uint32_t status = reg(fault_status);
  if (status == 0 && exception == supervisor_call_exception) {
    return frame->call() != kernel_call::yield && current_calls->serve(*frame);
  }
  note_interruption(exception, status, frame);
  return false;
}

[[gnu::used, gnu::naked]] void ae_exception_in_group() {
  asm("dsb\n"  // A stray write that is still under way faults now, while the group can be blamed.
      "push {r0, lr}\n"
      "mrs r0, ipsr\n"
      "mrs r1, psp\n"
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
      "mvn lr, #0x12\n"  // in thread mode, on the process stack, with the FPU.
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

void context::begin(group_entry entry, std::uint32_t memory, micros now,
                    exception_frame& top_of_stack) {
  constexpr std::uint32_t thumb_state = 1U << 24U;
  frame = &top_of_stack;
  frame->r0 = memory;
  frame->r2 = static_cast<std::uint32_t>(now);
  frame->r3 = static_cast<std::uint32_t>(now >> 32U);
  frame->pc = reinterpret_cast<std::uintptr_t>(entry) & ~1U;
  frame->status = thumb_state;
  frame->fpu_status = 0;
  frame->lr = r4_to_r11[frame_pointer_index] = 0;  // A crash's report ends here.
}

// The tick runs only while a group does, so it never wakes the CPU.
group_exit run_slice(context& group, call_server& calls) {
  current_calls = &calls;
  last_exit = {ending::called, fault::trap};
  is_slice_new = true;
  reg(tick_reload) = slice_cycles - 1;
  reg(tick_count) = 0;
  reg(tick_control) = on_cpu_clock | counting_and_interrupting;
  barrier();
  switch_to(&group);
  barrier();
  reg(tick_control) = on_cpu_clock;
  return last_exit;
}

// A tick that finds the kernel running does nothing.
void end_overdue_slice() {
  constexpr std::uintptr_t interrupt_control = 0xE000'ED04;
  constexpr std::uint32_t raise_tick = 1U << 26U;
  if (!is_slice_new) reg(interrupt_control) = raise_tick;
  is_slice_new = false;
}

}  // namespace ae::cortex_m
