#include "node/sleep/duty_cycle.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel::sleeping {
namespace {

constexpr std::uint32_t check_in_tries = 8;
constexpr micros least_check_in_patience = 10 * millisecond;
constexpr micros overtime_limit = 30 * second;
// Anyone can replay a hello, or leave a frame with a holder. One stay each is enough for a client
// to prove itself.
constexpr std::uint32_t stranger_limit = 2;

}  // namespace

void duty_cycle::prepare_to_send(const frame_head& head) {
  switch_receivers(true);
  // A slow procedure may end in the node's sleep, and its client must be able to ask again.
  if (head.kind == frame_kind::reply) stay_longer(false);
}

void duty_cycle::note_served(const frame_head& head) {
  stay_longer(head.kind == frame_kind::hello);
}

void duty_cycle::stay_longer(bool is_for_stranger) {
  const micros now = node_.machine().now();
  if (promised_until_ >= now + quiet_ || overtime_left_ == 0) return;
  if (is_for_stranger && stays_for_strangers_++ >= stranger_limit) return;
  // Twice what is needed, so that a stream of frames does not cost a check-in for each.
  const micros from = std::max(now, promised_until_);
  const micros more = std::min(now + (2 * quiet_) - from, overtime_left_);
  overtime_left_ -= more;
  promise(from + more);
  for (contact& each : contacts_) {
    if (!each.is_in_reach) continue;
    each.due = 0;
    each.tries = 0;
  }
}

void duty_cycle::promise(micros until) {
  if (node_.machine().now() >= promised_until_) node_.machine().fill_random(waking_);
  promised_until_ = std::max(promised_until_, until);
}

void duty_cycle::wake(const sleep_plan& plan, micros now) {
  const micros every = plan.every_ms() * millisecond;
  const micros awake = plan.awake_ms() * millisecond;
  // The schedule does not slip with a late poll, unless a whole waking was missed.
  next_waking_ = (next_waking_ != 0 && now < next_waking_ + every ? next_waking_ : now) + every;
  overtime_left_ = std::min((every - awake) / 2, overtime_limit);
  stays_for_strangers_ = 0;
  promise(now + awake);
  for (const holder_row& row : plan.holders()) {
    contact* holder = contact_for(row);
    if (holder == nullptr) continue;
    holder->due = 0;
    holder->tries = 0;
  }
}

duty_cycle::contact* duty_cycle::contact_for(const holder_row& row) {
  contact* found =
      contacts_.find([&](const contact& each) { return each.last_hop == row.last_hop; });
  if (found == nullptr) found = contacts_.try_add();
  if (found != nullptr) found->last_hop = row.last_hop;
  return found;
}

void duty_cycle::check_in_with(contact& holder, const holder_row& row, micros now) {
  if (holder.tries == check_in_tries) {
    holder.due = never;
    holder.is_in_reach = false;
    return;
  }
  const micros patience = least_check_in_patience + (2 * micros{row.round_trip_micros});
  holder.due = now + (patience << std::min<std::uint32_t>(holder.tries++, 2));
  // However short `awake` is, it must last until the answer and what follows that have come.
  promised_until_ = std::max({promised_until_, holder.due, now + (2 * patience)});
  const check_in body{waking_, holder.ticket, whole_ms(promised_until_ - now),
                      whole_ms(next_waking_ - now)};
  send_tagged(node_, row.to_holder, node_.plan().keys()[row.key],
              {.kind = frame_kind::check_in,
               .route = row.last_hop,
               .caller = node_.plan().node,
               .call = ++holder.sent},
              bytes_of(body));
}

frame_verdict duty_cycle::take_answer(const sealed_head& frame, byte_view body) {
  const holder_row* row = sleep_plan(node_.plan()).holder(frame.head.route);
  if (row == nullptr) return frame_verdict::unknown_route;
  if (!is_genuine(node_.plan().keys()[row->key], frame, body)) return frame_verdict::forged;
  const std::optional<check_in_answer> answer = take<check_in_answer>(body);
  if (!answer) return frame_verdict::malformed;
  contact* holder = contact_for(*row);
  if (holder == nullptr) return frame_verdict::no_memory;
  if (answer->waking != waking_ || !is_later(frame.head.call, holder->answered)) {
    return frame_verdict::replayed;
  }
  holder->answered = frame.head.call;
  const bool has_new_ticket = std::exchange(holder->ticket, answer->ticket) != answer->ticket;
  quiet_ = std::max(quiet_, answer->quiet_ms * millisecond);
  if (answer->is_accepted == 0) {
    if (has_new_ticket && holder->due != never) holder->due = 0;
    return frame_verdict::accepted;
  }
  holder->is_in_reach = true;
  // An earlier check-in promised less than the latest does.
  if (holder->sent - frame.head.call < holder->tries) holder->due = never;
  if (answer->has_clients != 0) stay_longer(true);
  return frame_verdict::accepted;
}

std::optional<std::uint32_t> duty_cycle::read_stamp(const sealed_head& request, byte_view body) {
  byte_view tail = body.last(std::min(body.size(), sizeof(stamp)));
  const std::optional<stamp> given = take<stamp>(tail);
  if (!given || node_.machine().now() >= promised_until_) return std::nullopt;
  for (const holder_row& row : sleep_plan(node_.plan()).holders()) {
    const stamp due = stamp_for(node_.plan().keys()[row.key], waking_, request, given->held_ms);
    if (crypto::equal(due.tag, given->tag)) return given->held_ms;
  }
  return std::nullopt;
}

micros duty_cycle::poll(bool expects_answer) {
  const sleep_plan plan(node_.plan());
  if (!plan.sleeps()) {
    switch_receivers(true);
    next_waking_ = 0;
    return never;
  }
  const micros now = node_.machine().now();
  // A new table may have a shorter period.
  if (next_waking_ > now + (plan.every_ms() * millisecond)) next_waking_ = 0;
  if (now >= next_waking_) wake(plan, now);
  micros next = next_waking_;
  for (contact& each : contacts_) {
    const holder_row* row = plan.holder(each.last_hop);
    if (row == nullptr) {
      extract(each);
      continue;
    }
    if (now >= each.due) check_in_with(each, *row, now);
    next = std::min(next, each.due);
  }
  switch_receivers(now < promised_until_ || expects_answer);
  return now < promised_until_ ? std::min(next, promised_until_) : next;
}

void duty_cycle::switch_receivers(bool on) {
  // They are on from the boot, which is a sleeper's first waking.
  const bool is_first = sleep_plan(node_.plan()).sleeps() && !std::exchange(has_reported_, true);
  if (on == is_listening_ && !is_first) return;
  if (on != is_listening_ && node_.parts().switch_receivers != nullptr) {
    node_.parts().switch_receivers(on);
  }
  is_listening_ = on;
  node_.owner().report_listening(on);
}

}  // namespace ae::kernel::sleeping
