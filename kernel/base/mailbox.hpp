// All that a group and the kernel share: two rings and their counters, in the group's memory.

#ifndef AE_BASE_MAILBOX_HPP
#define AE_BASE_MAILBOX_HPP

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/fault.hpp"
#include "base/metrics.hpp"
#include "base/status.hpp"
#include "base/time.hpp"

namespace ae {

enum class entry_kind : std::uint8_t {
  request,
  reply,
  // The rest go only to the kernel.
  fetch_request,  // Put the payload of request `id` at `address`; 0 says that there is no room.
  fetch_reply,
  log,
  // While tracing. The kernel reports the start of a call that it carries itself.
  call_began,
  call_ended,
};

struct entry_head {
  entry_kind kind = entry_kind::request;
  status outcome = {};
  std::uint8_t is_alone = 0;  // In a request from the kernel: its caller has no other here.
  std::uint8_t loans = 0;     // In a request: what is lent to it, as its port numbers that.
  std::uint32_t id = 0;       // Chosen by the side that sends the request.
  std::uint32_t client = 0;
  std::uint32_t server = 0;
  std::uint32_t procedure = 0;
  std::uint32_t size = 0;
  span_ids traced = {};
  micros deadline = 0;
  std::uint64_t address = 0;  // Of a payload that is not inline, in the group's memory.
};

// A small payload travels in its entry. A group lends a larger one by its address until the entry
// is read. The kernel first offers a larger one, with no address; the group answers with a fetch;
// and the kernel sends the entry again once the payload is in place.
struct entry {
  static constexpr std::size_t inline_limit =
      48;  // A sequence of 32 bytes, with its count and place.

  entry_head head;
  alignas(entry_head) std::array<std::uint8_t, inline_limit> data = {};
};

// On Linux both sides run at once. What was written before a counter is there once that is seen.
template <class Counter>
void publish(Counter& counter, Counter value) {
  __atomic_store_n(&counter, value, __ATOMIC_RELEASE);
}

template <class Counter>
Counter observe(const Counter& counter) {
  return __atomic_load_n(&counter, __ATOMIC_ACQUIRE);
}

// Counters only grow, and wrap. Each side keeps its own and only publishes them here.
struct group_counters {
  std::uint32_t written = 0;
  std::uint32_t read = 0;
  micros wake_at = 0;
  std::uint32_t running_instance = 0;
  fault cause = fault::trap;
  std::array<std::uint8_t, 3> reserved = {};
};

struct kernel_counters {
  std::uint32_t written = 0;
  std::uint32_t read = 0;
  std::uint32_t tracing = 0;
  std::uint32_t span_base = 0;  // Random for each life. The group counts its span ids from it.

  bool operator==(const kernel_counters&) const = default;
};

struct mailbox {
  static constexpr std::uint32_t to_kernel_slots = 16;
  static constexpr std::uint32_t to_group_slots = 4;

  group_counters group;
  kernel_counters kernel;
  group_metrics metrics;
  std::array<entry, to_kernel_slots> to_kernel;
  std::array<entry, to_group_slots> to_group;
};

}  // namespace ae

#endif
