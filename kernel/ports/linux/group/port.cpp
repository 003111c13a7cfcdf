// A group's side of group_abi.hpp.

#include <algorithm>

#include "group/entry.hpp"
#include "group/runtime.hpp"
#include "libc/heap.hpp"
#include "ports/linux/group/clock.hpp"
#include "ports/linux/group/neighbours.hpp"
#include "ports/linux/group_abi.hpp"

extern "C" {
// From group.ld. Only the addresses of these mean anything.
extern std::uint8_t ae_image_start[], ae_data_image[], ae_ram_start[], ae_stack_top[];
extern std::uint8_t ae_data_start[], ae_data_end[], ae_bss_end[];
extern void (*const ae_constructors_start[])(), (*const ae_constructors_end[])();
// From hardware.cpp, if that is linked.
[[gnu::weak]] extern std::span<std::uint8_t> ae_storage;
}

namespace ae::linux_port {
namespace {

const group_setup* setup = nullptr;
mailbox* shared = nullptr;
thrifty_clock group_clock;
neighbours* peers = nullptr;  // Null until the first turn, which may run out of memory making it.

// A neighbour on another core answers far sooner than a sleeping process wakes, so after an
// exchange the group watches for a moment. While that keeps failing, it tries less and less often.
bool watch_for_news(micros until) {
  constexpr micros patience = 100;
  constexpr std::uint32_t most_skipped = 64;
  static std::uint32_t penalty = 0;
  static std::uint32_t skips_left = 0;
  if (skips_left > 0) {
    --skips_left;
    return false;
  }
  const micros end = group_clock.now() + patience;
  for (std::uint32_t round = 1; !peers->has_news(); ++round) {
    if (observe(shared->kernel.written) != shared->group.read) return true;
    __builtin_ia32_pause();
    if (round % 16 != 0) continue;
    const micros now = group_clock.now();
    if (now >= until) return true;
    if (now < end) continue;
    skips_left = penalty;
    penalty = std::min((2 * penalty) + 1, most_skipped);
    return false;
  }
  penalty /= 2;
  return true;
}

micros step() {
  if (peers == nullptr) {
    peers = new neighbours(*setup);
    group::runtime::get().share_memory_with(*peers);
  }
  peers->set_asleep(false);
  const group_counters before = shared->group;
  group::turn();
  const group_counters& after = shared->group;
  if (after.written != before.written || after.read != before.read) setup->kernel.ring();
  const bool had_traffic = peers->end_turn();

  // Its work waits for room, and the kernel rings when it has made some.
  if (after.written - observe(shared->kernel.read) == mailbox::to_kernel_slots) return never;
  if (after.wake_at == 0 || (had_traffic && watch_for_news(after.wake_at))) return 0;
  peers->set_asleep(true);
  return peers->has_news() ? 0 : std::min(after.wake_at, peers->next_due());
}

}  // namespace

extern "C" mailbox* ae_start(const group_setup& given) {
  setup = &given;
  group_clock.follow(given.now);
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
                                                                   .step = step,
                                                                   .storage = &ae_storage};

}  // namespace ae::linux_port

namespace ae::group::port {

micros now() { return linux_port::group_clock.now(); }

void run_static_constructors() {
  for (const auto* each = ae_constructors_start; each != ae_constructors_end; ++each) (*each)();
}

void halt() { __builtin_trap(); }

}  // namespace ae::group::port
