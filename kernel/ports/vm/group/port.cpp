// A group's side of group_abi.hpp.

#include <cstdint>
#include <cstring>

#include "group/entry.hpp"
#include "libc/heap.hpp"
#include "ports/vm/group/kernel_call.hpp"
#include "ports/vm/program.hpp"

// From group.ld. Only the addresses of these mean anything.
extern "C" std::uint8_t ae_data_image[], ae_data_start[], ae_data_end[], ae_bss_end[];

namespace ae::vm {
namespace {

clock_rate rate;

void take_turn() {
  group::turn();
  call_kernel(kernel_call::yield);
}

}  // namespace

// Its RAM is all zeros.
extern "C" void ae_start(std::uint32_t memory, clock_rate given) {
  std::memcpy(ae_data_start, ae_data_image, address_of(ae_data_end) - address_of(ae_data_start));
  asm volatile("" ::: "memory");
  rate = given;
  set_heap(address_of(ae_bss_end), group_ram_start + memory);
  call_kernel(kernel_call::yield, address_of(&group::start(memory)),
              reinterpret_cast<std::uintptr_t>(take_turn));
}

}  // namespace ae::vm

namespace ae::group::port {

micros now() { return vm::rate.now(); }

void run_static_constructors() { vm::run_constructors(); }

void halt() {
  vm::call_kernel(vm::kernel_call::halt);
  __builtin_trap();
}

}  // namespace ae::group::port
