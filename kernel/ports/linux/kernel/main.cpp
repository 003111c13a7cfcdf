// The entry of a node's executable, in the kernel's process and in each group's.

#include <cstdint>
#include <utility>

#include "base/fault.hpp"
#include "ports/linux/kernel/loading/group_process.hpp"
#include "ports/linux/kernel/loading/guard.hpp"
#include "ports/linux/kernel/machine.hpp"

extern "C" void (*const __init_array_start[])(), (*const __init_array_end[])();

namespace ae::linux_port {
namespace {

[[noreturn]] void reboot(const installation& installed) {
  stop_watchdog();
  const micros back_at = now() + kernel::port::least_downtime;
  while (now() < back_at) event_loop().wait(back_at);
  installed.run_again();
}

// After a fault of the kernel's own, nothing that it knows is sound, not even its groups' ids. So
// the node ends, and they end with it.
[[noreturn]] void on_kernel_fault() { give_up({"The node's kernel has crashed."}); }

[[noreturn]] void run_kernel_process() {
  node_image own = node_image::own();
  map_heap(own.plan().memory);
  catch_signals(on_kernel_fault);
  for (const auto* each = __init_array_start; each != __init_array_end; ++each) (*each)();
  installation installed(std::move(own));
  const bool wants_reboot = machine(installed).run();
  if (wants_reboot) reboot(installed);
  exit_process(0);
}

}  // namespace

extern "C" [[noreturn, gnu::used]] void ae_main(const std::uintptr_t* stack) {
  read_start_up(stack);
  if (is_group_process()) run_group_process();
  run_kernel_process();
}

extern "C" [[gnu::naked]] void _start() { asm("mov %rsp, %rdi\n and $-16, %rsp\n call ae_main"); }

}  // namespace ae::linux_port

void ae::fail(fault /*reason*/) { __builtin_trap(); }
