// A group's side of group_abi.hpp.

#include "cpu/cortex_m/group_abi.hpp"
#include "cpu/cortex_m/program.hpp"
#include "group/entry.hpp"
#include "libc/heap.hpp"

namespace ae::cortex_m {
namespace {

// The calling convention puts the arguments and the result just where the kernel has them.
[[gnu::naked]] std::uint64_t call_kernel(kernel_call /*call*/, std::uintptr_t /*argument*/ = 0) {
  // The barrier makes a stray write fault now, while the group can still be blamed.
  asm("dsb\n svc 0\n bx lr");
}

void take_turn(std::uint32_t /*argument*/) {
  group::turn();
  call_kernel(kernel_call::yield);
}

}  // namespace

extern "C" void ae_start(std::uint32_t memory) {
  load_static_data();
  set_heap(address_of(ae_bss_end), address_of(ae_ram_start) + memory);
  call_kernel(kernel_call::yield, address_of(&group::start(memory)));
}

[[gnu::used, gnu::section(".head.0")]] constexpr group_header header{
    .start = ae_start, .turn = take_turn, .stack_top = ae_stack_top};

}  // namespace ae::cortex_m

namespace ae::group::port {

micros now() { return cortex_m::call_kernel(cortex_m::kernel_call::now); }

void run_static_constructors() { cortex_m::run_constructors(); }

void halt() {
  cortex_m::call_kernel(cortex_m::kernel_call::halt);
  __builtin_trap();
}

}  // namespace ae::group::port
