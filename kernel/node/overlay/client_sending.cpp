// What a client sends for a call that has begun: hellos, the request, receipts and retries.

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/client.hpp"

namespace ae::kernel {
namespace {

// Back-off stops here: sooner for a silent link than for a procedure that takes its time.
constexpr micros retry_interval_limit = 250 * millisecond;
constexpr micros reminder_interval_limit = second;

std::uint32_t remaining_ms(micros deadline, micros now) {
  const micros left = deadline > now ? ((deadline - now - 1) / millisecond) + 1 : 0;
  return static_cast<std::uint32_t>(std::min<micros>(left, frame_head::no_deadline));
}

}  // namespace

void overlay_client::start(exchange& open) {
  set_stage(open, stage::sending);
  channel_.retire_if_worn();
  if (!channel_.is_ready()) return greet(open);
  open.server_epoch = server_epoch_;
  open.delivered = {};
  open.rounds = 0;
  open.has_changed_route = false;
  open.first_sent = node_.machine().now();
  send_request(open, routes_.burst());
}

// All calls wait for one welcome, so they share their hellos.
void overlay_client::greet(exchange& open) {
  expect_answer(open, 1);
  if (open.last_sent < next_hello_at_) return;
  next_hello_at_ = open.last_sent + open.patience;
  channel_.greet(routes_.active(), open_.front().head.call - 1, span_of(open.request.view()));
  note_asked(open, 1);
}

void overlay_client::note_asked(const exchange& open, std::uint32_t frames) {
  for (const route_row& route : routes_.note_asked(frames)) {
    if (channel_.is_ready()) {
      send_frame(node_, channel_.current(), route.first,
                 {.kind = frame_kind::probe,
                  .flags = frame_head::ends_burst,
                  .route = route.id,
                  .caller = open.head.caller});
    } else {
      channel_.greet(route, open_.front().head.call - 1, 0);
    }
  }
}

void overlay_client::send_request(exchange& open, std::uint32_t frames) {
  if (!channel_.is_ready()) return greet(open);
  begin_round(open);
  open.head.kind = frame_kind::request;
  open.head.flags = queued_.empty() && sending_ < least_window ? 0 : frame_head::wants_receipt;
  if (open.is_alone) open.head.flags |= frame_head::alone;
  const std::uint32_t sent = send_burst(node_, channel_.current(), routes_.active().first,
                                        open.head, open.request.view(), open.delivered, frames);
  expect_answer(open, sent);
  note_asked(open, sent);
}

void overlay_client::send_receipt(exchange& open) {
  if (!channel_.is_ready()) return greet(open);
  begin_round(open);
  open.head.kind = frame_kind::reply_ack;
  open.head.flags = open.reply.is_complete() ? 0 : frame_head::ends_burst;
  send_frame(node_, channel_.current(), routes_.active().first, open.head,
             bytes_of(open.reply.progress()));
  expect_answer(open, 1);
  if (open.head.is_last_of_burst()) note_asked(open, 1);
}

void overlay_client::begin_round(exchange& open) {
  open.head.round = static_cast<std::uint8_t>(open.rounds++);
  open.head.burst = routes_.burst();
  open.head.remaining_ms = remaining_ms(open.deadline, node_.machine().now());
}

void overlay_client::expect_answer(exchange& open, std::uint32_t frames) {
  open.last_sent = node_.machine().now();
  open.patience = routes_.patience(frames);
  open.is_postponed = false;
  note_due(open);
}

void overlay_client::retry(exchange& open) {
  const micros limit = open.at == stage::awaiting ? reminder_interval_limit : retry_interval_limit;
  const micros longer = std::min(2 * open.patience, limit);
  if (open.at == stage::sending) window_ = std::max(window_ / 2, least_window);
  // One frame is enough to make the server say what it has.
  if (open.at == stage::receiving) {
    send_receipt(open);
  } else {
    send_request(open, 1);
  }
  open.patience = std::max(open.patience, longer);
}

// After a change of route or of session. The server knows a call by its slot, so it runs once
// however its frames come. If a route needs smaller fragments, both ends begin that message again.
void overlay_client::resume(exchange& open) {
  if (fragment_size() < open.head.fragment_size) {
    if (fragment_count(open.request.size(), fragment_size()) > fragment_limit) {
      return finish(open, error::timeout);  // It cannot go this way, and may have gone the other.
    }
    open.head.fragment_size = fragment_size();
    open.delivered = {};
    open.reply.take();
  }
  open.head.route = routes_.active().id;
  if (open.server_epoch == 0) return start(open);
  open.has_changed_route = true;
  open.patience = 0;
  retry(open);
}

}  // namespace ae::kernel
