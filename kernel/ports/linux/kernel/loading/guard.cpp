#include "ports/linux/kernel/loading/guard.hpp"

#include <array>

#include "ports/linux/kernel/os/process.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {
namespace {

// SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV and SIGSYS.
constexpr std::array fault_signals{4, 5, 7, 8, 11, 31};
constexpr int segment_signal = 11;
constexpr int broken_pipe_signal = 13;
constexpr int child_signal = 17;
constexpr int cpu_time_signal = 27;
constexpr std::uint64_t child_mask = 1U << (child_signal - 1);

constexpr std::uint32_t tick_ms = 10;

// The starts of `siginfo_t` and `ucontext_t`.
struct signal_info {
  int number, error, code;
  std::uintptr_t address;
};

struct signal_context {
  std::array<std::uintptr_t, 5> flags_link_and_stack;
  std::array<std::uintptr_t, 10> r8_to_rsi;
  std::uintptr_t rbp, rbx, rdx, rax, rcx, rsp, rip;
};

using signal_handler = void (*)(int, const signal_info*, const signal_context*);

void (*own_fault_handler)() = nullptr;
volatile bool is_in_group = false;
volatile std::uint32_t ticks_left = 0;
ending last_ending;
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

[[noreturn]] void abandon_group(ending::kind how, fault cause, const signal_context& at) {
  is_in_group = false;
  last_ending = {.how = how, .cause = cause, .instruction = at.rip, .frame = at.rbp};
  leave_stack(host_stack);
}

fault cause_of(int signal, const signal_info& info, const signal_context& at) {
  if (signal != segment_signal) return fault::trap;
  constexpr std::uintptr_t page = 4096;
  // An address that no CPU could have is reported as 0 too, but with another code.
  constexpr int unmapped = 1;  // SEGV_MAPERR
  if (info.code == unmapped && info.address < page) return fault::null_pointer;
  const bool is_near_stack_pointer = info.address - (at.rsp - page) <= 2 * page;
  return is_near_stack_pointer ? fault::stack_overflow : fault::wild_pointer;
}

void on_fault(int signal, const signal_info* info, const signal_context* at) {
  if (is_in_group) abandon_group(ending::faulted, cause_of(signal, *info, *at), *at);
  own_fault_handler();
}

void on_tick(int /*signal*/, const signal_info* /*info*/, const signal_context* at) {
  if (!is_in_group) return;
  if (ticks_left == 0) abandon_group(ending::overran, fault::stuck, *at);
  ticks_left = ticks_left - 1;
}

void handle(int signal, signal_handler handler) {
  // SA_SIGINFO, SA_RESTORER, SA_ONSTACK, SA_RESTART, and SA_NODEFER since a handler may never
  // return.
  constexpr std::uint64_t flags = 4 | 0x0400'0000 | 0x0800'0000 | 0x1000'0000 | 0x4000'0000;
  const struct {
    signal_handler handler;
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
  handle(broken_pipe_signal, [](int, const signal_info*, const signal_context*) {});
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
  last_ending = {};
  is_in_group = true;
  const micros result = enter_stack(function, stack_top, &host_stack);
  is_in_group = false;
  asm("" ::: "memory");  // A signal handler may have written it.
  last_ending.result = result;
  return last_ending;
}

}  // namespace ae::linux_port
