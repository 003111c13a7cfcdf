#include "group/scheduler.hpp"

#include <utility>

#include "group/entry.hpp"

namespace ae::group {
namespace {

constexpr std::uint32_t steps_per_turn = 256;
constexpr micros turn_length = 10 * millisecond;

}  // namespace

context scheduler::enter(const context& next) {
  counters_.running_instance = next.instance;
  return std::exchange(current_, next);
}

micros scheduler::read_clock() { return now_ = port::now(); }

void scheduler::begin_turn(micros now) {
  now_ = now;
  steps_left_ = steps_per_turn;
  turn_ends_ = now + turn_length;
}

bool scheduler::take_step() {
  read_clock();
  return count_step();
}

bool scheduler::count_step() {
  if (steps_left_ == 0 || now_ >= turn_ends_) return false;
  --steps_left_;
  return true;
}

bool scheduler::take_step_past(const completion* end) { return has_ended(end) && take_step(); }

void scheduler::suspend(waiter& node, std::coroutine_handle<> coroutine, completion* until) {
  node.coroutine = coroutine;
  node.saved = current_;
  (has_ended(until) ? ready_ : until->waiters).push_back(node);
}

void scheduler::sleep(sleeper& node, std::coroutine_handle<> coroutine, micros length) {
  suspend(node, coroutine, nullptr);
  node.wake_at = after(read_clock(), length);
  sleeping_.insert_sorted(node, &sleeper::wake_at);
}

void scheduler::complete(completion& done) {
  done.is_done = true;
  for (waiter& node : done.waiters) ready_.push_back(node);
}

void scheduler::complete_urgently(completion& done) {
  done.is_done = true;
  for (waiter& node : done.waiters) ready_.push_front(node);
}

void scheduler::wake_sleepers() {
  while (!sleeping_.empty() && sleeping_.front().wake_at <= now_) {
    ready_.push_back(sleeping_.front());
  }
}

void scheduler::resume_next() {
  waiter& node = ready_.front();
  for (; node.further != nullptr && *node.further != nullptr; ++node.further) {
    if ((*node.further)->is_done) continue;
    (*node.further)->waiters.push_back(node);
    return;
  }
  node.unlist();
  enter(node.saved);
  node.coroutine.resume();
}

micros scheduler::next_due() {
  if (!ready_.empty()) return 0;
  return sleeping_.empty() ? never : sleeping_.front().wake_at;
}

}  // namespace ae::group
