#include "node/sleep/holder.hpp"

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/session.hpp"

namespace ae::kernel::sleeping {
namespace {

// Beside two round trips. Nobody can keep a check-in back for longer, and then have it accepted.
constexpr micros ticket_life = second;
// A sleeper that is this late may have been given an image that does not sleep.
constexpr micros missing_after = second;

// How long a client should leave it before it asks again. It is told to come early, as clocks
// differ, and then for ever less time. That also gives a holder that has restarted its frames back.
micros advice(const presence& known, micros now, micros every) {
  if (!known.was_seen) return every / 4;
  const micros until = known.until_due(now, every);
  const micros early = until - (until / 16);
  const micros late_by = every - until;
  return now < known.due_at ? early : std::min(early, late_by);
}

micros expiry_of(const frame_head& head, micros now, micros every) {
  if (head.kind != frame_kind::request) return now + (2 * every);
  return head.remaining_ms == frame_head::no_deadline ? never
                                                      : now + (head.remaining_ms * millisecond);
}

}  // namespace

holder::sleeper* holder::find(std::uint32_t last_hop) {
  return sleepers_.find([&](const sleeper& each) { return each.last_hop == last_hop; });
}

presence holder::presence_at(std::uint32_t last_hop) {
  const sleeper* found = find(last_hop);
  return found != nullptr ? found->known : presence{};
}

std::uint32_t holder::calls_held_at(std::uint32_t last_hop) {
  held_.expire(node_.machine().now());
  std::uint32_t count = 0;
  for (route_queue& queue : held_.queues()) {
    if (queue.last_hop != last_hop) continue;
    for (const held_frame& frame : queue.frames) count += frame.opens_call() ? 1 : 0;
  }
  return count;
}

// A copy that came after its request had expired would look as fresh as that once did.
bool holder::has_seen(const sealed_head& request) {
  byte_view tag = request.tag;
  return std::ranges::find(recent_, take<std::uint32_t>(tag).value_or(0)) != recent_.end();
}

frame_verdict holder::take_frame(const held_route_row& route, const sealed_head& frame,
                                 byte_view body) {
  const sleeper_row* row = sleep_plan(node_.plan()).sleeper(route.last_hop);
  if (row == nullptr) return frame_verdict::unknown_route;
  const frame_head& head = frame.head;
  if (head.kind == frame_kind::request && has_seen(frame)) return frame_verdict::replayed;
  const micros now = node_.machine().now();
  const presence known = presence_at(route.last_hop);
  if (now < known.awake_until) {
    pass(*row, *find(route.last_hop), frame, body, 0);
    return frame_verdict::forwarded;
  }

  if (head.kind == frame_kind::request) {
    std::memcpy(&recent_[recent_count_++ % recent_.size()], frame.tag.data(), sizeof recent_[0]);
  }
  // So a rollout can reach a node while only one of the two has been told that it sleeps.
  if (!known.was_seen || now > known.due_at + missing_after) {
    pass_on(node_, row->to_sleeper, frame, body);
  }
  route_queue* queue = held_.queue_for(route.route);
  if (queue == nullptr) return frame_verdict::no_memory;
  queue->last_hop = route.last_hop;
  queue->sleeper = row->node;
  const micros every = row->every_ms * millisecond;
  held_.offer(*queue, frame, body, expiry_of(head, now, every));
  if (head.is_last_of_burst() || head.kind == frame_kind::hello) {
    const bool is_of_call = head.kind == frame_kind::request || head.kind == frame_kind::reply_ack;
    tell_client(route, {.kind = frame_kind::asleep,
                        .session = head.session,
                        .call = is_of_call ? head.call : 0,
                        .remaining_ms = whole_ms(advice(known, now, every))});
  }
  return frame_verdict::held;
}

void holder::tell_client(const held_route_row& route, frame_head notice) {
  notice.route = route.route;
  notice.caller = route.client;
  send_tagged(node_, route.to_client, holder_key(node_.plan(), route.client), notice);
}

void holder::pass(const sleeper_row& row, const sleeper& awake, const sealed_head& frame,
                  byte_view body, micros held) {
  if (frame.head.kind != frame_kind::request) return pass_on(node_, row.to_sleeper, frame, body);
  const stamp added = stamp_for(holder_key(node_.plan(), row.node), awake.waking, frame,
                                whole_ms(held + millisecond - 1));
  std::optional<bytes> stamped = bytes::copy(body);
  if (!stamped || !stamped->append(bytes_of(added))) return;
  pass_on(node_, row.to_sleeper, frame, stamped->view());
}

frame_verdict holder::take_check_in(const sealed_head& frame, byte_view body) {
  const sleeper_row* row = sleep_plan(node_.plan()).sleeper(frame.head.route);
  if (row == nullptr) return frame_verdict::unknown_route;
  const crypto::digest key = holder_key(node_.plan(), row->node);
  if (!is_genuine(key, frame, body)) return frame_verdict::forged;
  const std::optional<check_in> said = take<check_in>(body);
  if (!said) return frame_verdict::malformed;
  sleeper* from = find(row->last_hop);
  if (from == nullptr) from = sleepers_.try_add();
  if (from == nullptr) return frame_verdict::no_memory;
  from->last_hop = row->last_hop;

  const micros now = node_.machine().now();
  const bool is_accepted = now < from->ticket_expires && crypto::equal(said->ticket, from->ticket);
  if (is_accepted) {
    const micros stays = said->stays_ms * millisecond;
    from->waking = said->waking;
    from->known = {.was_seen = true,
                   .seen_at = now,
                   .awake_until = now + stays - std::min<micros>(stays, row->round_trip_micros),
                   .due_at = now + (said->due_in_ms * millisecond)};
  }
  // A recording does not change the ticket, or it could keep the sleeper from ever having it.
  if (is_accepted || now >= from->ticket_expires) {
    node_.machine().fill_random(from->ticket);
    from->ticket_expires = now + ticket_life + (2 * micros{row->round_trip_micros});
  }
  const auto is_theirs = [&](const route_queue& each) { return each.last_hop == row->last_hop; };
  const check_in_answer answer{said->waking, from->ticket, row->quiet_ms, is_accepted,
                               held_.queues().find(is_theirs) != nullptr};
  frame_head head = frame.head;
  head.kind = frame_kind::check_in_answer;
  send_tagged(node_, row->to_sleeper, key, head, bytes_of(answer));
  return is_accepted ? frame_verdict::accepted : frame_verdict::out_of_date;
}

void holder::deliver_next(route_queue& queue, const sleeper_row& row, sleeper& awake, micros now) {
  const std::unique_ptr<held_frame> next =
      held_.release(queue, queue.frames.front(), held_outcome::delivered);
  pass(row, awake, next->sealed, next->body.view(), now - next->arrived);
  awake.link_free_at = now + row.frame_micros;
}

micros holder::poll() {
  const sleep_plan plan(node_.plan());
  micros next = held_.expire(node_.machine().now());
  for (sleeper& each : sleepers_) {
    if (plan.sleeper(each.last_hop) == nullptr) extract(each);
  }
  // Routes take turns: one that has had its turn goes behind the others.
  list<route_queue> served;
  for (route_queue& queue : held_.queues()) {
    const held_route_row* route = plan.held_route(queue.route);
    const sleeper_row* row = plan.sleeper(queue.last_hop);
    if (route == nullptr || row == nullptr) {
      held_.close(queue);
      continue;
    }
    sleeper* to = find(queue.last_hop);
    const micros now = node_.machine().now();
    if (to == nullptr || now >= to->known.awake_until) continue;
    if (!queue.frames.empty() && now >= to->link_free_at) {
      deliver_next(queue, *row, *to, now);
      served.push_back(queue);
    }
    if (queue.frames.empty()) {
      tell_client(*route, {.kind = frame_kind::awake});
      held_.close(queue);
    } else {
      next = std::min(next, to->link_free_at);
    }
  }
  for (route_queue& queue : served) held_.queues().push_back(queue);
  return next;
}

}  // namespace ae::kernel::sleeping
