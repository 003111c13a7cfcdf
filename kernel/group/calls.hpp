// What a group keeps of the calls that it makes and serves.

#ifndef AE_GROUP_CALLS_HPP
#define AE_GROUP_CALLS_HPP

#include <coroutine>
#include <cstdint>
#include <memory>
#include <optional>

#include "group/letter.hpp"
#include "group/scheduler.hpp"
#include "group/service_type.hpp"

namespace ae::group {

// Where a client's calls go, and how long they may take.
struct target {
  std::uint32_t server = 0;
  const instance* local = nullptr;  // The server, if it is in this group.
  peer_server* peer = nullptr;      // Its group, if this one shares memory with that.
  std::uint8_t loans = 0;           // Of the one call that is being made.
  std::optional<micros> limit = std::nullopt;
};

// A function call to another instance of this group, while it runs. The rest of what its trace
// shows is in the scheduler's context.
struct direct_call {
  context outer;
  micros began = 0;
  bool has_span = false;  // Only while tracing. Otherwise it runs in its caller's.
  std::uint32_t procedure = 0;
};

// A call that this group makes, as its trace will show it.
struct call_record {
  micros began = 0;
  micros deadline = 0;
  std::uint32_t client = 0;
  std::uint32_t server = 0;
  std::uint32_t procedure = 0;
  std::uint32_t parent = 0;
  span_ids traced;
};

// A call that has been sent. Destroying it abandons the answer, not the call.
struct open_call : listed, call_record, completion {
  explicit open_call(const call_record& record) : call_record(record) {}

  status outcome;
  std::uint32_t id = 0;
  std::unique_ptr<letter> reply;  // There is one if the outcome is good.
};

// A procedure that waits, from its start to its answer.
struct running_procedure : listed {
  const letter* serving = nullptr;
  micros deadline = 0;
  std::coroutine_handle<> coroutine;
};

}  // namespace ae::group

#endif
