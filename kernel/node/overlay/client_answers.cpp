// What a client makes of the frames that come from its server.

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/client.hpp"

namespace ae::kernel {

frame_verdict overlay_client::receive(const sealed_head& frame, std::span<std::uint8_t> body) {
  const frame_verdict verdict = channel_.open(frame, body);
  if (verdict != frame_verdict::accepted) return verdict;
  const frame_head& head = frame.head;
  byte_view rest = body;
  const bool is_greeting = head.kind == frame_kind::welcome || head.kind == frame_kind::stale;
  if (head.kind == frame_kind::welcome) {
    if (const auto theirs = take<greeting>(rest)) take_welcome(head, *theirs);
  } else if (head.kind == frame_kind::stale) {
    channel_.retire();
  } else if (head.kind == frame_kind::closed) {
    take_closed(head.call);
  }
  if (routes_.note_heard(head) || is_greeting) {
    for (exchange& each : open_) resume(each);
  } else if (head.kind != frame_kind::probe_ack) {
    take_answer(head, body);
  }
  start_queued();
  return verdict;
}

// A call that a later one has overtaken can go to no other boot, and this one will not wait for
// its next try.
void overlay_client::take_closed(std::uint32_t last_taken) {
  last_taken_ = last_taken;
  for (exchange& each : open_) {
    if (each.at == stage::sending && !is_later(each.head.call, last_taken)) send_request(each, 1);
  }
}

void overlay_client::take_answer(const frame_head& head, byte_view body) {
  exchange* open = open_.find([&](const exchange& each) {
    return each.head.call == head.call && each.head.fragment_size == head.fragment_size;
  });
  if (open == nullptr || open->server_epoch == 0) return;
  if (node_.machine().now() >= open->deadline) {
    finish(*open, error::timeout);
  } else if (head.kind == frame_kind::request_ack) {
    if (const auto theirs = take<receipt>(body)) take_request_ack(*open, head, *theirs);
  } else if (head.kind == frame_kind::reply) {
    take_reply(*open, head, body);
  }
}

void overlay_client::take_request_ack(exchange& open, const frame_head& head, receipt theirs) {
  if (open.at != stage::sending) return;
  measure(open, head);
  if (theirs.first_missing >= fragment_count(open.request.size(), open.head.fragment_size)) {
    return set_stage(open, stage::awaiting);
  }
  // A late or repeated receipt must not start a second stream of bursts.
  const bool is_news = theirs.first_missing > open.delivered.first_missing;
  if (!is_news && head.round != open.head.round) return;
  open.delivered = theirs;
  send_request(open, routes_.burst());
}

void overlay_client::take_reply(exchange& open, const frame_head& head, byte_view body) {
  // A call that waits for a welcome can safely go to the next boot.
  if ((head.flags & frame_head::ends_life) != 0) channel_.retire();
  // Once the server has said that the procedure is running, a reply's delay is not the route's.
  if (open.at == stage::sending) measure(open, head);
  if (open.at != stage::receiving) {
    set_stage(open, stage::receiving);
    open.request = {};
  }
  if (!open.reply.is_open() && (head.size > node_.plan().message_limit || !open.reply.open(head))) {
    return finish(open, error::too_large);
  }
  const std::uint32_t missing_before = open.reply.progress().first_missing;
  open.reply.add(head, body);
  if (open.reply.is_complete()) {
    if (head.size > unacknowledged_reply_limit) send_receipt(open);
    return finish(open, head.outcome, open.reply.take());
  }
  const bool is_news = open.reply.progress().first_missing > missing_before;
  if (head.is_last_of_burst() && (is_news || head.round == open.head.round)) {
    send_receipt(open);
  } else {
    expect_answer(open, routes_.burst());
  }
}

// If the server has restarted, a call may go to the new boot only if it cannot have reached the old
// one. Only a welcome can tell: it answers our own share, so nobody can have kept it from earlier.
void overlay_client::take_welcome(const frame_head& head, const greeting& theirs) {
  next_hello_at_ = 0;
  if (std::exchange(server_epoch_, theirs.epoch) == theirs.epoch) return;
  slot_limit_ = std::max<std::uint32_t>(head.slot, 1);
  const micros since_last_life = head.size;
  // To reach the old boot, a frame had to travel there, and this answer has had to travel back.
  const micros safe_age = since_last_life + routes_.least_round_trip();
  for (exchange& each : open_) {
    if (each.server_epoch == 0) continue;
    const micros age = node_.machine().now() - each.first_sent;
    const micros drift = age / 16;
    if (is_untaken(each) || (each.at == stage::sending && age + drift <= safe_age)) {
      each.server_epoch = 0;
    } else {
      finish(each, error::crashed);
    }
  }
  last_taken_.reset();
}

void overlay_client::note_boot(std::uint32_t epoch) {
  if (epoch != server_epoch_) channel_.retire();
}

void overlay_client::measure(const exchange& open, const frame_head& answer) {
  const bool is_latest = answer.round == open.head.round;
  if ((!is_latest && answer.round != 0) || open.has_changed_route) return;
  const micros sample = node_.machine().now() - (is_latest ? open.last_sent : open.first_sent);
  routes_.measure(sample);
}

}  // namespace ae::kernel
