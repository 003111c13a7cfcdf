#ifndef AE_BASE_METRICS_HPP
#define AE_BASE_METRICS_HPP

#include <algorithm>
#include <cstdint>

#include "base/status.hpp"
#include "base/time.hpp"

namespace ae {

struct heap_use {
  std::uint32_t now = 0;
  std::uint32_t peak = 0;
};

// What a group counts about itself, in its own memory. The kernel only passes it on.
struct group_metrics {
  std::uint64_t calls = 0;   // Served to their end, from this group or any other.
  std::uint64_t errors = 0;  // Those of them that ended in an error.
  micros total_latency = 0;  // From a call's arrival in the group to its answer.
  micros worst_latency = 0;
  heap_use heap;
  std::uint32_t queued = 0;  // Calls that have arrived and have no answer yet.
  std::uint32_t peak_queued = 0;

  void note_arrival() { peak_queued = std::max(peak_queued, ++queued); }

  void note_answer(status outcome, micros latency) {
    --queued;
    ++calls;
    if (!outcome.ok()) ++errors;
    total_latency += latency;
    worst_latency = std::max(worst_latency, latency);
  }

  // Adds a life that has ended. The calls that it had not answered ended in `crashed`.
  void add_past(const group_metrics& life) {
    calls += life.calls + life.queued;
    errors += life.errors + life.queued;
    total_latency += life.total_latency;
    worst_latency = std::max(worst_latency, life.worst_latency);
    heap.peak = std::max(heap.peak, life.heap.peak);
    peak_queued = std::max(peak_queued, life.peak_queued);
  }
};

// A call's place in a trace. Ids are never 0, and a trace's is that of its first call.
struct span_ids {
  std::uint32_t trace = 0;
  std::uint32_t span = 0;
};

// The payload of a `call_ended` entry.
struct span_end {
  std::uint32_t parent = 0;  // The call that was being served when this one was made, or 0.
  std::uint32_t reserved = 0;
  micros duration = 0;
};

}  // namespace ae

#endif
