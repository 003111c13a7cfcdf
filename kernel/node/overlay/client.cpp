#include "node/overlay/client.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr std::uint32_t least_window = 16;
constexpr std::uint32_t widest_window = 512;
// Back-off stops here: sooner for a silent link than for a procedure that takes its time.
constexpr micros retry_interval_limit = 250 * millisecond;
constexpr micros reminder_interval_limit = second;

std::uint32_t remaining_ms(micros deadline, micros now) {
  const micros left = deadline > now ? ((deadline - now - 1) / millisecond) + 1 : 0;
  return static_cast<std::uint32_t>(std::min<micros>(left, frame_head::no_deadline));
}

}  // namespace

overlay_client::overlay_client(node& owner, std::span<const route_row> routes)
    : node_(owner), routes_(owner, routes), channel_(owner, routes[0]), window_(least_window) {}

std::uint16_t overlay_client::fragment_size() const {
  const std::size_t room = routes_.active().mtu - sizeof(sealed_head);
  return static_cast<std::uint16_t>(std::min<std::size_t>(room, UINT16_MAX));
}

void overlay_client::begin(call outgoing) {
  const request_trailer trailer{outgoing.server, outgoing.procedure, outgoing.attached,
                                outgoing.traced};
  bytes& message = outgoing.arguments;
  const std::size_t size = message.size() + sizeof trailer;
  if (fragment_count(size, fragment_size()) > fragment_limit) {
    return outgoing.back.finish(error::too_large);
  }
  exchange* fresh = message.append(bytes_of(trailer)) ? queued_.try_add() : nullptr;
  if (fresh == nullptr) return outgoing.back.finish(error::busy);

  fresh->head = {.caller = node_.plan().node};
  fresh->back = outgoing.back;
  fresh->request = std::move(message);
  fresh->deadline = outgoing.deadline;
  note_due(*fresh);
  has_turnover_ = true;
  start_queued();
}

void overlay_client::abandon(const caller& dead) {
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) {
      if (each.back.to == &dead) finish(each, error::crashed);
    }
  }
  start_queued();
}

// Slots are kept for good, so calls that only wait for a welcome do not make more.
bool overlay_client::has_slot() {
  if (slots_held_ >= slot_limit_) return false;
  return channel_.is_ready() || slots_held_ == 0 || !free_slots_.empty();
}

void overlay_client::start_queued() {
  while ((sending_ < window_ || has_turnover_) && has_slot()) {
    exchange* next = next_queued();
    if (next == nullptr) break;
    next->head.route = routes_.active().id;
    next->head.fragment_size = fragment_size();
    const bool fits = fragment_count(next->request.size(), fragment_size()) <= fragment_limit;
    if (!fits || !take_slot(*next)) {
      finish(*next, fits ? error::busy : error::too_large);
      continue;
    }
    next->is_alone = !has_open_call(next->back.to);
    open_.push_back(*next);
    last_started_ = next->back.to;
    start(*next);
  }
  has_turnover_ = false;
}

bool overlay_client::has_open_call(const caller* group) {
  return open_.find([&](const exchange& open) { return open.back.to == group; }) != nullptr;
}

// Groups take turns. One with no open call may take the last slots and go past the window, so a
// flood delays no other.
overlay_client::exchange* overlay_client::next_queued() {
  const bool is_crowded = sending_ >= window_ || slots_held_ >= slot_limit_ - (slot_limit_ / 4);
  const auto may_start = [&](const exchange& queued) {
    return !is_crowded || !has_open_call(queued.back.to);
  };
  exchange* other = queued_.find(
      [&](const exchange& each) { return each.back.to != last_started_ && may_start(each); });
  return other != nullptr ? other : queued_.find(may_start);
}

bool overlay_client::take_slot(exchange& next) {
  if (free_slots_.empty()) {
    slot* fresh = free_slots_.try_add();
    if (fresh == nullptr) return false;
    fresh->number = slots_made_++;
  }
  next.held = extract(free_slots_.back());
  next.head.slot = next.held->number;
  next.head.call = ++last_call_;
  ++slots_held_;
  return true;
}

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

void overlay_client::set_stage(exchange& open, stage next) {
  const bool arrived_at_once = open.at == stage::sending && open.rounds == 1 &&
                               (next == stage::awaiting || next == stage::receiving);
  // A wide window of large requests would only queue in the link, in front of everyone else's.
  const bool is_small = open.request.size() <= open.head.fragment_size;
  if (arrived_at_once && is_small && !queued_.empty()) {
    window_ = std::min(window_ + 1, widest_window);
  }
  if (open.at == stage::sending) --sending_;
  if (next == stage::sending) ++sending_;
  open.at = next;
  // While it waits, it asks with the first fragment again.
  if (next == stage::awaiting) open.delivered = {};
}

void overlay_client::finish(exchange& open, status outcome, bytes result) {
  set_stage(open, stage::queued);
  has_turnover_ = true;
  if (open.held) {
    free_slots_.push_back(*open.held.release());
    --slots_held_;
  }
  extract(open)->back.finish(outcome, std::move(result));
}

void overlay_client::note_due(const exchange& open) {
  const micros next_try = open.at == stage::queued ? never : open.last_sent + open.patience;
  first_due_ = std::min({first_due_, open.deadline, next_try});
}

micros overlay_client::poll(micros now) {
  if (now < first_due_) return first_due_;
  first_due_ = never;
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) {
      if (now >= each.deadline) {
        finish(each, error::timeout);
        continue;
      }
      if (each.at != stage::queued && now >= each.last_sent + each.patience) retry(each);
      note_due(each);
    }
  }
  start_queued();
  return first_due_;
}

}  // namespace ae::kernel
