// A group's side of group_abi.hpp.

#include "group/entry.hpp"
#include "libc/heap.hpp"
#include "ports/linux/group_abi.hpp"

extern "C" {
// From group.ld. Only the addresses of these mean anything.
extern std::uint8_t ae_image_start[], ae_data_image[], ae_ram_start[], ae_stack_top[];
extern std::uint8_t ae_data_start[], ae_data_end[], ae_bss_end[];
extern void (*const ae_constructors_start[])(), (*const ae_constructors_end[])();
}

namespace ae::linux_port {
namespace {

const group_setup* setup = nullptr;
mailbox* shared = nullptr;

micros step() {
  const group_counters before = shared->group;
  group::turn();
  const group_counters& after = shared->group;
  if (after.written != before.written || after.read != before.read) setup->kernel.ring();
  // Its work waits for room, and the kernel rings when it has made some.
  const bool is_full = after.written - observe(shared->kernel.read) == mailbox::to_kernel_slots;
  return is_full ? never : after.wake_at;
}

}  // namespace

extern "C" mailbox* ae_start(const group_setup& given) {
  setup = &given;
  set_heap(reinterpret_cast<std::uintptr_t>(ae_bss_end),
           reinterpret_cast<std::uintptr_t>(ae_ram_start) + given.memory);
  shared = &group::start(given.memory);
  return shared;
}

[[gnu::used, gnu::section(".head")]] constexpr group_header header{.image_start = ae_image_start,
                                                                   .data_image = ae_data_image,
                                                                   .ram_start = ae_ram_start,
                                                                   .stack_top = ae_stack_top,
                                                                   .data_start = ae_data_start,
                                                                   .data_end = ae_data_end,
                                                                   .start = ae_start,
                                                                   .step = step};

}  // namespace ae::linux_port

namespace ae::group::port {

micros now() { return linux_port::setup->now(); }

void run_static_constructors() {
  for (const auto* each = ae_constructors_start; each != ae_constructors_end; ++each) (*each)();
}

void halt() { __builtin_trap(); }

}  // namespace ae::group::port
