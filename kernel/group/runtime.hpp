#ifndef AE_GROUP_RUNTIME_HPP
#define AE_GROUP_RUNTIME_HPP

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "group/kernel_channel.hpp"
#include "group/scheduler.hpp"
#include "group/service_type.hpp"

namespace ae::group {

// A call that this group makes, as its trace will show it.
struct call_record {
  entry_head head;
  std::uint32_t parent = 0;
  micros began = 0;
};

// A call that has been sent. Destroying it abandons the answer, not the call.
struct open_call : listed, completion {
  call_record record;
  micros deadline = 0;
  status outcome;
  bytes result;
};

// A function call to another instance of this group, while it runs.
struct direct_call {
  call_record record;
  context outer;
};

// A procedure that waits, from its start to its answer.
struct running_procedure : listed {
  const letter* serving = nullptr;
  micros deadline = 0;
  std::coroutine_handle<> coroutine;
};

// Where a client's calls go, and how long they may take.
struct target {
  std::uint32_t server = 0;
  const instance* local = nullptr;  // The server, if it is in this group.
  peer_server* peer = nullptr;      // Its group, if this one shares memory with that.
  std::uint8_t loans = 0;           // Of the one call that is being made.
  std::optional<micros> limit = std::nullopt;
};

// A group's instances, and the calls to and from them.
class runtime {
 public:
  runtime(const group_spec& spec, std::uint32_t memory);

  // The one in this program.
  static runtime& get();

  mailbox& shared() { return channel_.shared(); }
  scheduler& tasks() { return scheduler_; }
  // Before the first turn.
  void share_memory_with(peers& others) { peers_ = &others; }
  void turn();

  // The instance whose constructor is running.
  const instance_spec& constructing() const;
  target target_of(std::uint32_t server) const;

  // If the call can be a plain function call, enters its context and gives the function.
  procedure_type::erased_function enter_direct(const target& to, std::uint32_t procedure,
                                               direct_call& call);
  // False if the call has outlasted its deadline.
  bool leave_direct(const direct_call& call, status outcome);
  // Null means `busy`.
  std::unique_ptr<open_call> begin_call(const target& to, std::uint32_t procedure,
                                        const draft& arguments);
  void note_running(running_procedure& procedure);
  void reply(const letter& to, status outcome, const draft* result = nullptr);
  void log(std::string_view line);

  // Zeroed memory for an `ae::buffer`.
  std::uint8_t* allocate_buffer(std::size_t size);
  void release_buffer(std::uint8_t* data);

  // These two are for the peers.
  kernel_channel& channel() { return channel_; }
  void report_start(const entry_head& request);

 private:
  bool has_peers() const { return may_have_peers && peers_ != nullptr; }
  std::span<instance> instances() const { return {instances_.get(), spec_.count}; }
  void start_instances();
  micros deadline_for(const target& to, micros now) const;
  call_record record_call(const target& to, std::uint32_t procedure, micros now);
  void report_end(const call_record& call, status outcome, micros now);
  status send(const target& to, const call_record& call, const draft& arguments);
  void take(std::unique_ptr<letter> arrived);
  void accept(request incoming);
  std::uint32_t running_count() { return shared().metrics.queued - inbox_size_; }
  void stop_overdue();
  bool serve_next();
  void take_reply(std::uint32_t id, status outcome, bytes result);
  void finish(open_call& call, status outcome, bytes result = {});
  void report_dropped_lines();

  const group_spec& spec_;
  kernel_channel channel_;
  scheduler scheduler_;
  peers* peers_ = nullptr;
  std::unique_ptr<instance[]> instances_;  // Null until the first turn.
  const instance_spec* constructing_ = nullptr;
  owning_list<letter> inbox_;
  std::uint32_t inbox_size_ = 0;
  list<open_call> open_;             // Soonest deadline first.
  list<running_procedure> running_;  // Likewise.
  std::uint32_t last_id_ = 0;
  bool has_stopped_any_ = false;
  bool has_dropped_lines_ = false;
};

}  // namespace ae::group

#endif
