#ifndef AE_GROUP_SCHEDULER_HPP
#define AE_GROUP_SCHEDULER_HPP

#include <coroutine>
#include <cstdint>

#include "base/list.hpp"
#include "base/mailbox.hpp"
#include "base/time.hpp"

namespace ae::group {

// On whose behalf code is running. It follows a coroutine across its waits.
struct context {
  static constexpr micros no_deadline = 0;

  std::uint32_t instance = 0;
  span_ids serving = {};
  micros deadline = no_deadline;
};

struct completion;

// A suspended coroutine. It lives in that coroutine's frame, so waiting allocates nothing.
struct waiter : listed {
  std::coroutine_handle<> coroutine;
  context saved;
  completion* const* further = nullptr;  // All that it waits for, up to a null, if that is several.
};

struct sleeper : waiter {
  micros wake_at = 0;
};

// Something that ends once, and that coroutines can wait for.
struct completion {
  list<waiter> waiters;
  bool is_done = false;  // Last, so that a derived class can use the padding after it.
};

// Null stands for something that ended without waiting.
inline bool has_ended(const completion* end) { return end == nullptr || end->is_done; }

// Runs a group's coroutines, in turns short enough that its node stays responsive.
class scheduler {
 public:
  explicit scheduler(group_counters& counters) : counters_(counters) {}

  const context& current() const { return current_; }
  // Returns the context that it replaces.
  context enter(const context& next);

  bool is_on_fiber() const { return is_on_fiber_; }
  void set_on_fiber(bool is_on) { is_on_fiber_ = is_on; }

  // Reading the clock is dear, so the group does that only where a service's code may have run
  // since the last reading, and otherwise goes by `now`.
  micros read_clock();
  micros now() const { return now_; }

  void begin_turn(micros now);
  // Counts one piece of work. False once the turn should end.
  bool take_step();
  // The same, for one who has just read the clock.
  bool count_step();
  // Whether a coroutine can go on without waiting for `end`. If so, that is a step.
  bool take_step_past(const completion* end);

  // With nothing to wait for, the coroutine goes to the back of the queue.
  void suspend(waiter& node, std::coroutine_handle<> coroutine, completion* until);
  void sleep(sleeper& node, std::coroutine_handle<> coroutine, micros length);
  void complete(completion& done);
  // Its waiters go before all others.
  void complete_urgently(completion& done);

  void wake_sleepers();
  bool has_ready() const { return !ready_.empty(); }
  // Only if one is ready.
  void resume_next();
  micros next_due();

 private:
  group_counters& counters_;
  context current_;
  std::uint32_t steps_left_ = 0;
  bool is_on_fiber_ = false;
  micros now_ = 0;
  micros turn_ends_ = 0;
  list<waiter> ready_;
  list<sleeper> sleeping_;  // Soonest first.
};

}  // namespace ae::group

#endif
