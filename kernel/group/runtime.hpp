#ifndef AE_GROUP_RUNTIME_HPP
#define AE_GROUP_RUNTIME_HPP

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string_view>

#include "group/calls.hpp"
#include "group/kernel_channel.hpp"
#include "group/scheduler.hpp"
#include "group/service_type.hpp"

namespace ae::group {

// A group's instances, and the calls to and from them. runtime.cpp takes its turns, calling.cpp
// makes its calls, and serving.cpp answers those that it is sent.
class runtime {
 public:
  runtime(const group_spec& spec, std::uint32_t memory);

  // The one in this program.
  static runtime& get();

  mailbox& shared() { return channel_.shared(); }
  scheduler& tasks() { return scheduler_; }
  // Before the first turn.
  void share_memory_with(peers& others) { peers_ = &others; }
  void turn(micros now);

  // The instance whose constructor is running.
  const instance_spec& constructing() const;
  target target_of(std::uint32_t server) const;

  // If the call can be a plain function call, enters its context and gives the function.
  const void* enter_direct(const target& to, std::uint32_t procedure, direct_call& call);
  // `reason` is as `result::error` gives it. False if the call has outlasted its deadline.
  bool leave_direct(const direct_call& call, error reason);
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
  static bool is_memory_short(bool is_alone = false);
  bool has_peers() const { return may_have_peers && peers_ != nullptr; }
  bool is_tracing() { return shared().kernel.tracing != 0; }
  std::span<instance> instances() const { return {instances_.get(), spec_.count}; }
  const instance* find_instance(std::uint32_t id) const;
  void start_instances();
  void take_arrivals();
  void take(std::unique_ptr<letter> arrived);
  bool has_work() const;
  void step();
  micros next_due();
  void report_dropped_lines();

  micros deadline_for(const target& to, micros now) const;
  span_ids next_span();
  void report_end(const call_record& call, status outcome);
  call_record record_of(const direct_call& call) const;
  [[gnu::cold]] void begin_span(direct_call& call, std::uint32_t procedure);
  [[gnu::cold]] void end_span(const direct_call& call, status outcome);
  status send(const target& to, const entry_head& request, const draft& arguments);
  void take_reply(std::uint32_t id, status outcome, std::unique_ptr<letter> reply);
  void finish(open_call& call, status outcome);

  void accept(request incoming);
  std::uint32_t running_count() { return shared().metrics.queued - inbox_size_; }
  bool has_overdue() { return !running_.empty() && running_.front().deadline <= scheduler_.now(); }
  void stop_overdue();
  micros next_overdue();
  void serve_next();
  status answer_locally(const entry_head& request, status outcome, const draft* result);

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
  bool is_coroutine_next_ = false;
  bool has_stopped_any_ = false;
  bool has_dropped_lines_ = false;
};

// Built by hand, as static constructors belong to the services and run in the first turn.
alignas(runtime) extern std::byte runtime_storage[sizeof(runtime)];

inline runtime& runtime::get() {
  return *std::launder(reinterpret_cast<runtime*>(runtime_storage));
}

}  // namespace ae::group

#endif
