// A group's turns: when it has one, what goes into its ring before, and what comes out after.

#include "node/groups/group_host.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

// Past this, the kernel takes no more from a group until it reads, so even refusals are bounded.
// A reply that waits to be fetched is not counted, as the fetch is among what would not be taken.
constexpr std::uint32_t unread_reply_limit = 2 * mailbox::to_kernel_slots;

}  // namespace

const group_row& group_host::row() const { return node_.plan().groups()[index_]; }

micros group_host::next_due() const {
  if (!rings_) return std::min(started_at_, first_deadline_);
  if (node_.machine().runs_groups_alongside()) {
    const bool can_fill = !queued_.empty() && rings_->has_room();
    return can_fill || rings_->has_unpublished() ? 0 : first_deadline_;
  }
  // A group that leaves its ring full gets turns, and is never waited for.
  if (!queued_.empty() || rings_->has_unread() || node_.machine().is_mid_turn(index_)) return 0;
  return std::min(rings_->counters().wake_at, first_deadline_);
}

void group_host::poll() {
  const micros now = node_.machine().now();
  if (now >= first_deadline_) expire(now);
  // One that runs alongside may have written, or crashed, at any time.
  const bool may_have_run = rings_ && node_.machine().runs_groups_alongside();
  if (!may_have_run && now < next_due()) return;
  if (!rings_) {
    started_at_ = now;
    rings_.emplace(node_.machine(), index_);
  }
  run_turn(*rings_);
}

void group_host::run_turn(group_rings& rings) {
  fill(rings);
  const bool yielded = rings.run_turn(node_.owner().is_tracing());
  // A turn can outlast a deadline, and a late reply must not pass for one in time.
  if (const micros now = node_.machine().now(); yielded && now >= first_deadline_) expire(now);
  // What a group wrote before it crashed still counts: its last log lines above all.
  while (!yielded || unread_replies_ < unread_reply_limit) {
    const entry* next = rings.pop();
    if (next == nullptr) break;
    take(rings, *next);
  }
  const group_counters last = rings.counters();
  if (rings.is_corrupt()) return crash(fault::bad_ring, last.running_instance);
  if (!yielded) crash(last.cause, last.running_instance);
}

void group_host::fill(group_rings& rings) {
  while (!queued_.empty() && rings.has_room()) {
    delivery& next = queued_.front();
    rings.push(next.head, next.payload.view());
    if (next.payload.size() > entry::inline_limit) {
      if (!next.is_request()) --unread_replies_;
      offered_.push_back(next);
    } else if (next.back.to != nullptr || next.loans.bits() != 0) {
      next.payload = {};
      serving_.push_back(next);
    } else if (next.is_request()) {
      extract(next);
    } else {
      drop_reply(next);
    }
  }
}

void group_host::take(group_rings& rings, const entry& from) {
  const entry_head& head = from.head;
  switch (head.kind) {
    case entry_kind::request:
      return take_request(rings, from);
    case entry_kind::reply:
      return take_reply(rings, from);
    case entry_kind::fetch_request:
    case entry_kind::fetch_reply:
      return take_fetch(rings, head);
    case entry_kind::log:
      return take_log(rings, from);
    case entry_kind::call_began:
      return node_.owner().report_call(node_.kind_of(index_, head.server), head);
    case entry_kind::call_ended:
      return take_span(from);
  }
}

}  // namespace ae::kernel
