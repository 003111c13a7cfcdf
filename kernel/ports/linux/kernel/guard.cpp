#include "ports/linux/kernel/guard.hpp"

#include <array>

#include "ports/linux/kernel/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

// SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV and SIGSYS.
constexpr std::array fault_signals{4, 5, 7, 8, 11, 31};
constexpr int broken_pipe_signal = 13;
constexpr int child_signal = 17;
constexpr int cpu_time_signal = 27;
constexpr std::uint64_t child_mask = 1U << (child_signal - 1);

constexpr std::uint32_t tick_ms = 10;

void (*own_fault_handler)() = nullptr;
volatile bool is_in_group = false;
volatile std::uint32_t ticks_left = 0;
volatile ending::kind last_ending = ending::returned;
std::uintptr_t host_stack = 0;
// Large enough for the registers of any CPU.
alignas(16) std::array<std::uint8_t, std::size_t{64} * 1024> signal_stack;

[[gnu::naked]] micros enter_stack(micros (* /*function*/)(), std::uint8_t* /*stack_top*/,
                                  std::uintptr_t* /*saved*/) {
  asm(R"(
    push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdx)
    mov %rsp, %rbx
    mov %rsi, %rsp
    xor %ebp, %ebp
    call *%rdi
    mov %rbx, %rdi
  ae_leave_stack:
    mov %rdi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx
    ret
  )");
}

// Makes `enter_stack` return.
[[gnu::naked, noreturn]] void leave_stack(std::uintptr_t /*saved*/) { asm("jmp ae_leave_stack"); }

[[gnu::naked]] void return_from_signal() { asm("mov $15, %eax\n syscall"); }

[[noreturn]] void abandon_group(ending::kind how) {
  is_in_group = false;
  last_ending = how;
  leave_stack(host_stack);
}

void on_fault(int /*signal*/) {
  if (is_in_group) abandon_group(ending::faulted);
  own_fault_handler();
}

void on_tick(int /*signal*/) {
  if (!is_in_group) return;
  if (ticks_left == 0) abandon_group(ending::overran);
  ticks_left = ticks_left - 1;
}

void handle(int signal, void (*handler)(int)) {
  // SA_RESTORER, SA_ONSTACK, SA_RESTART, and SA_NODEFER since a handler may never return.
  constexpr std::uint64_t flags = 0x0400'0000 | 0x0800'0000 | 0x1000'0000 | 0x4000'0000;
  const struct {
    void (*handler)(int);
    std::uint64_t flags;
    void (*restorer)();
    std::uint64_t mask;
  } action{handler, flags, return_from_signal, 0};
  must(sys::call(sys::number::rt_sigaction, signal, &action, nullptr, sizeof action.mask),
       "handle a signal");
}

void set_tick(micros interval) {
  constexpr int cpu_time = 2;  // ITIMER_PROF
  const std::array<micros, 4> interval_and_first{0, interval, 0, interval};
  must(sys::call(sys::number::setitimer, cpu_time, interval_and_first.data()), "set a timer");
}

}  // namespace

void catch_signals(void (*on_own_fault)()) {
  own_fault_handler = on_own_fault;
  const std::array<std::uintptr_t, 3> stack{reinterpret_cast<std::uintptr_t>(signal_stack.data()),
                                            0, signal_stack.size()};
  must(sys::call(sys::number::sigaltstack, stack.data()), "set a stack for signals");
  for (const int signal : fault_signals) handle(signal, on_fault);
  handle(cpu_time_signal, on_tick);
  handle(broken_pipe_signal, [](int /*signal*/) {});
  // Whoever started the node may have left it ignored, which would hide every crash.
  handle(child_signal, nullptr);
  constexpr int replace = 2;  // SIG_SETMASK
  sys::call(sys::number::rt_sigprocmask, replace, &child_mask, nullptr, sizeof child_mask);
}

int open_child_signals() {
  return static_cast<int>(must(sys::call(sys::number::signalfd4, -1, &child_mask, sizeof child_mask,
                                         sys::non_blocking | sys::close_on_exec),
                               "watch its groups"));
}

void start_watchdog() { set_tick(tick_ms * millisecond); }
void stop_watchdog() { set_tick(0); }

ending run_guarded(micros (*function)(), std::uint8_t* stack_top, std::uint32_t watchdog_ms) {
  ticks_left = (watchdog_ms + tick_ms - 1) / tick_ms;
  last_ending = ending::returned;
  is_in_group = true;
  const micros result = enter_stack(function, stack_top, &host_stack);
  is_in_group = false;
  return {last_ending, result};
}

}  // namespace ae::linux_port
