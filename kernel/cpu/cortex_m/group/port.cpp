// A group's side of group_abi.hpp.

#include "cpu/cortex_m/group/kernel_call.hpp"
#include "cpu/cortex_m/program.hpp"
#include "group/entry.hpp"
#include "libc/heap.hpp"

namespace ae::cortex_m {
namespace {

void take_turn(std::uint32_t /*memory*/, micros now) {
  free_returned_buffers();
  group::turn(now);
  call_kernel(kernel_call::yield);
}

}  // namespace

extern "C" void ae_start(std::uint32_t memory, micros /*now*/) {
  load_static_data();
  set_heap(address_of(ae_bss_end), address_of(ae_ram_start) + memory);
  set_aside_lent_buffers();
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
