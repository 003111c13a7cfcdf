// Calls that end with no answer, and a group's crashes and restarts.

#include <algorithm>

#include "node/groups/group_host.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr micros first_restart_delay = 10 * millisecond;
// A group that has lived this long starts its back-off afresh.
constexpr micros healthy_after = 10 * second;

}  // namespace

void group_host::end_requests(const caller* dead, micros now) {
  first_deadline_ = never;
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) {
      if (each.back.to == nullptr) continue;
      if (dead != nullptr ? each.back.to != dead : each.head.deadline > now) {
        first_deadline_ = std::min(first_deadline_, each.head.deadline);
        continue;
      }
      // A fetch runs to its end, as the group has set memory aside.
      const bool is_being_fetched =
          stage == &offered_ || (stage == &queued_ && each.head.address != 0);
      // A procedure runs on, and may still be reading what it was lent.
      const bool is_borrowing = stage == &serving_ && each.loans.bits() != 0;
      each.finish(dead != nullptr ? error::crashed : error::timeout);
      if (!is_being_fetched && !is_borrowing) extract(each);
    }
  }
}

void group_host::abandon(const caller& dead) { end_requests(&dead, 0); }

void group_host::inject_crash() {
  if (rings_ && !node_.is_ending()) crash(fault::injected, 0);
}

void group_host::end_life() {
  rings_.reset();
  awaited_.clear();
  open_calls_ = 0;
  unread_replies_ = 0;
  charged_ = 0;
  node_.abandon(*this);
}

void group_host::crash(fault cause, std::uint32_t instance) {
  const bool is_kernel = row().is_kernel != 0;
  node_.machine().stop_group(index_);
  if (is_kernel) node_.note_ending();
  node_.owner().report_crash(cause, index_, instance);
  if (rings_) past_lives_.add_past(rings_->metrics());
  ++restarts_;
  end_life();
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) {
      const bool is_untouched = stage == &queued_ && each.is_request() && each.head.address == 0;
      if (!is_untouched || is_kernel) extract(each)->finish(error::crashed);
    }
  }

  // Nothing kept a kernel group from the kernel's memory, so none of that can be trusted now.
  if (is_kernel) {
    started_at_ = never;
    return node_.machine().reboot();
  }
  const micros now = node_.machine().now();
  if (now - started_at_ > healthy_after) restart_delay_ = 0;
  restart_delay_ =
      std::min(std::max(2 * restart_delay_, first_restart_delay), row().backoff_ms * millisecond);
  started_at_ = now + restart_delay_;
}

}  // namespace ae::kernel
