#include "node/sleep/sleep_overlay.hpp"

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/client.hpp"
#include "node/overlay/server.hpp"

namespace ae::kernel::sleeping {
namespace {

// A call that is lost at this many wakings in a row may be overtaken for good by a later one.
constexpr std::uint32_t wakings_remembered = 6;

}  // namespace

void sleep_overlay::send(hop to, const sealed_head& frame, byte_view body) {
  if (to.link != inner_link) {
    cycle_.prepare_to_send(frame.head);
    return inner_->send(to, frame, body);
  }
  if (!frame.head.is_for_server()) {
    if (own_notice* notice = notices_.try_add()) notice->frame = frame;
  } else if (const held_route_row* route = sleep_plan(node_.plan()).held_route(frame.head.route)) {
    holder_.take_frame(*route, frame, body);
  }
}

frame_verdict sleep_overlay::receive(hop from, byte_view frame) {
  // Some links cannot be turned off.
  if (!cycle_.is_listening()) return frame_verdict::asleep;
  byte_view body = frame;
  const std::optional<sealed_head> sealed = take<sealed_head>(body);
  if (!sealed || sealed->head.version != frame_head::current_version) {
    return frame_verdict::malformed;
  }
  const frame_head& head = sealed->head;
  const sleep_plan plan(node_.plan());
  const auto judged = [&](frame_verdict verdict) {
    if (verdict == frame_verdict::forged) node_.owner().report_forgery(from, head);
    return verdict;
  };
  if (head.kind == frame_kind::check_in) return judged(holder_.take_check_in(*sealed, body));
  if (head.kind == frame_kind::check_in_answer) return judged(cycle_.take_answer(*sealed, body));
  const bool is_notice = head.kind == frame_kind::asleep || head.kind == frame_kind::awake;
  if (is_notice && plan.called_route(head.route) != nullptr) {
    return judged(take_notice(*sealed, body));
  }
  if (!head.is_for_server()) return inner_->receive(from, frame);
  if (const held_route_row* route = plan.held_route(head.route)) {
    return holder_.take_frame(*route, *sealed, body);
  }
  return plan.sleeps() ? take_as_sleeper(from, *sealed, frame) : inner_->receive(from, frame);
}

frame_verdict sleep_overlay::take_as_sleeper(hop from, const sealed_head& frame, byte_view whole) {
  std::uint32_t held_ms = 0;
  if (frame.head.kind == frame_kind::request) {
    const auto stamped = cycle_.read_stamp(frame, whole.subspan(sizeof frame));
    // It goes unreported, as a holder that has lost track of this node sends some with no stamp.
    if (!stamped) return frame_verdict::forged;
    held_ms = *stamped;
    if (held_ms > 0 && held_ms >= frame.head.remaining_ms) return frame_verdict::out_of_date;
    whole = whole.first(whole.size() - sizeof(stamp));
  }
  server().remember_longer(wakings_remembered * (sleep_plan(node_.plan()).every_ms() / 1000));
  server().set_delay(held_ms);
  const frame_verdict verdict = inner_->receive(from, whole);
  server().set_delay(0);
  if (verdict == frame_verdict::accepted) cycle_.note_served(frame.head);
  return verdict;
}

frame_verdict sleep_overlay::take_notice(const sealed_head& frame, byte_view body) {
  const called_route_row* route = sleep_plan(node_.plan()).called_route(frame.head.route);
  if (route == nullptr || clients() == nullptr) return frame_verdict::unknown_route;
  if (!is_genuine(node_.plan().keys()[route->key], frame, body)) return frame_verdict::forged;
  overlay_client* client = clients()->find(
      [&](const overlay_client& each) { return each.routes().has(frame.head.route); });
  return client != nullptr ? client->take_notice(frame.head) : frame_verdict::unknown_route;
}

bool sleep_overlay::expects_answer() {
  const auto is_asking = [](overlay_client& each) { return each.expects_answer(); };
  return clients() != nullptr && clients()->find(is_asking) != nullptr;
}

micros sleep_overlay::poll() {
  for (own_notice& each : notices_) take_notice(extract(each)->frame, {});
  // In this order, as each may give the next something to do.
  micros next = inner_->poll();
  next = std::min(next, holder_.poll());
  next = std::min(next, cycle_.poll(expects_answer()));
  return notices_.empty() ? next : 0;
}

}  // namespace ae::kernel::sleeping
