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

// A call that has been sent. Destroying it abandons the answer, not the call.
struct open_call : listed, completion {
  std::uint32_t id = 0;
  micros deadline = 0;
  status outcome;
  bytes result;
};

// Where a client's calls go, and how long they may take.
struct target {
  std::uint32_t server = 0;
  const instance* local = nullptr;  // The server, if it is in this group.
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
  void turn();

  // The instance whose constructor is running.
  const instance_spec& constructing() const;
  target target_of(std::uint32_t server) const;

  // If the call can be a plain function call, enters its context and gives the function. `outer`
  // is then the context to go back to.
  procedure_type::erased_function enter_direct(const target& to, std::uint32_t procedure,
                                               context& outer);
  // False if the call has outlasted its deadline.
  bool leave_direct(const context& outer);
  // No payload means that there was no memory for it.
  std::unique_ptr<open_call> begin_call(const target& to, std::uint32_t procedure,
                                        std::optional<bytes> arguments);
  void reply(const letter& to, status outcome, std::optional<bytes> result = bytes());
  void log(std::string_view line);

 private:
  std::span<instance> instances() const { return {instances_.get(), spec_.count}; }
  void start_instances();
  micros deadline_for(const target& to, micros now) const;
  void trace_direct(std::uint32_t server, std::uint32_t procedure);
  bool serve_next();
  void take_reply(std::uint32_t id, status outcome, bytes result);
  void finish(open_call& call, status outcome, bytes result = {});
  void report_dropped_lines();

  const group_spec& spec_;
  kernel_channel channel_;
  scheduler scheduler_;
  std::unique_ptr<instance[]> instances_;  // Null until the first turn.
  const instance_spec* constructing_ = nullptr;
  owning_list<letter> inbox_;
  list<open_call> open_;  // Soonest deadline first.
  std::uint32_t last_id_ = 0;
  bool has_dropped_lines_ = false;
};

}  // namespace ae::group

#endif
