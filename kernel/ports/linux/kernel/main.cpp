// The entry of a node's executable, in the kernel's process and in each group's.

#include <cstdint>

#include "base/fault.hpp"
#include "ports/linux/kernel/group_process.hpp"
#include "ports/linux/kernel/guard.hpp"
#include "ports/linux/kernel/machine.hpp"

extern "C" void (*const __init_array_start[])(), (*const __init_array_end[])();

namespace ae::linux_port {
namespace {

// The last bytes of the executable. docs/images.md has the format.
struct image_trailer {
  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t table_offset;
  std::uint32_t image_size;
};

int executable = -1;

const kernel::table& map_table() {
  constexpr int from_end = 2;
  constexpr std::uint32_t magic = 0x4942'4D41;  // "AMBI"
  const long size = sys::call(sys::number::lseek, executable, 0, from_end);
  image_trailer trailer{};
  sys::call(sys::number::pread, executable, &trailer, sizeof trailer, size - sizeof trailer);
  if (trailer.magic != magic || trailer.format != 1 || trailer.image_size != size) {
    give_up({"This executable has lost its groups. Was it stripped, or cut short?"});
  }
  const region table{trailer.table_offset, trailer.image_size - trailer.table_offset};
  return *reinterpret_cast<const kernel::table*>(map(executable, table, rights::read).data());
}

[[noreturn]] void reboot() {
  stop_watchdog();
  const micros back_at = now() + kernel::port::least_downtime;
  while (now() < back_at) event_loop().wait(back_at);
  execute(executable, command_line().data());
}

// After a fault of the kernel's own, nothing that it knows is sound, not even its groups' ids. So
// the node ends, and they end with it.
[[noreturn]] void on_kernel_fault() { give_up({"The node's kernel has crashed."}); }

[[noreturn]] void run_kernel_process() {
  executable = open_self();
  const kernel::table& plan = map_table();
  map_heap(plan.memory);
  catch_signals(on_kernel_fault);
  for (const auto* each = __init_array_start; each != __init_array_end; ++each) (*each)();
  const bool wants_reboot = machine(plan, executable).run();
  if (wants_reboot) reboot();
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
