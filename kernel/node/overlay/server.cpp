#include "node/overlay/server.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

micros deadline_of(const frame_head& head, micros now, std::uint32_t delay_ms) {
  if (head.remaining_ms == frame_head::no_deadline) return never;
  return now + ((head.remaining_ms - delay_ms) * millisecond);
}

}  // namespace

frame_verdict overlay_server::receive(hop from, const sealed_head& frame,
                                      std::span<std::uint8_t> body) {
  const frame_head& head = frame.head;
  if (head.kind == frame_kind::hello) {
    // Each new client is offered a part of what is left, so that together they always fit.
    const std::uint32_t slots = std::min<std::uint32_t>(free_records() / 4, UINT16_MAX);
    return channels_.take_hello(from, frame, body, static_cast<std::uint16_t>(slots));
  }
  // A session's key is of one boot, so no later boot can run a request a second time.
  server_channel* channel = channels_.find(head);
  const frame_verdict verdict =
      channel == nullptr ? frame_verdict::unknown_session : channel->keys.open(frame, body);
  if (verdict == frame_verdict::accepted) {
    channels_.prove(*channel);
    channel->heard_from = from;
    channel->heard_on = head.route;
    take_frame(*channel, from, head, body);
  } else if (head.is_last_of_burst() && (channel == nullptr || !channel->is_proven)) {
    // A late copy of a hello makes a channel with its session's id, and a key that nobody has.
    channels_.send_stale(from, head);
  }
  return verdict;
}

void overlay_server::take_frame(server_channel& channel, hop from, const frame_head& head,
                                byte_view body) {
  if (head.kind == frame_kind::probe) {
    return send_frame(node_, channel.keys, from,
                      {.kind = frame_kind::probe_ack, .route = head.route, .caller = head.caller});
  }
  slot_record* record = head.fragment_size != 0 ? record_for(channel, head) : nullptr;
  if (record == nullptr) return;
  if (head.fragment_size < record->head.fragment_size) record->request.take();
  record->head = head;
  record->from = from;

  if (head.kind == frame_kind::reply_ack) {
    const auto theirs = take<receipt>(body);
    if (theirs && record->at == stage::replying) send_reply(*record, *theirs);
    if (theirs && !head.is_last_of_burst()) close(*record);
  } else if (record->at == stage::receiving) {
    take_fragment(*record, body);
  } else if (record->at == stage::running && head.is_last_of_burst()) {
    confirm_whole(*record);
  } else if (record->at == stage::replying && head.is_last_of_burst()) {
    send_reply(*record, {});
  }
}

// Records outlive their calls by a minute, so they may take only part of the kernel's memory.
std::uint32_t overlay_server::free_records() const {
  return static_cast<std::uint32_t>(node_.plan().memory / 3 / sizeof(slot_record)) - record_count_;
}

// Null for a frame to ignore: one of an earlier call or an earlier route, or one that we have no
// room to remember. A call's fragments only ever get smaller.
overlay_server::slot_record* overlay_server::record_for(const server_channel& channel,
                                                        const frame_head& head) {
  slot_record* known = records_.find([&](const slot_record& each) {
    return each.head.slot == head.slot && each.client == channel.client;
  });
  if (known != nullptr) {
    const auto age = static_cast<std::int32_t>(known->head.call - head.call);
    if (age > 0) return nullptr;
    if (age == 0) return head.fragment_size <= known->head.fragment_size ? known : nullptr;
  }
  // Someone on the way may hold a retry back until its call's record is gone.
  if (head.kind != frame_kind::request || !is_later(head.call, channel.last_forgotten)) {
    return nullptr;
  }

  slot_record* record = known;
  if (record == nullptr) {
    record = free_records() > 0 ? records_.try_add() : nullptr;
    if (record == nullptr) return nullptr;
    ++record_count_;
  }
  close(*record);
  record->client = channel.client;
  record->at = stage::receiving;
  record->ticket = ++last_ticket_;
  set_due(*record, deadline_of(head, node_.machine().now(), delay_ms_));
  return record;
}

void overlay_server::take_fragment(slot_record& record, byte_view body) {
  const frame_head& head = record.head;
  if (!record.request.is_open()) {
    if (head.size < sizeof(request_trailer)) return begin_reply(record, error::incompatible);
    if (head.size - sizeof(request_trailer) > node_.plan().message_limit + attachment_limit) {
      return begin_reply(record, error::too_large);
    }
    // A client that already holds its share is left to ask again, which slows it down.
    const std::size_t held = bytes_held_for(head.caller);
    const std::size_t share = std::size_t{node_.plan().call_budget} * (head.is_alone() ? 2 : 1);
    if (held > 0 && held + head.size > share) return;
    if (!record.request.open(head)) return begin_reply(record, error::busy);
  }
  record.request.add(head, body);
  if (record.request.is_complete()) return run(record);
  if (head.is_last_of_burst()) acknowledge(record, record.request.progress());
}

std::size_t overlay_server::bytes_held_for(std::uint32_t client) {
  std::size_t held = 0;
  for (const slot_record& each : records_) {
    const bool is_held = each.request.is_open() || each.at == stage::running;
    if (is_held && each.head.caller == client) held += each.head.size;
  }
  return held;
}

void overlay_server::confirm_whole(const slot_record& record) {
  const receipt all{.first_missing = fragment_count(record.head.size, record.head.fragment_size)};
  acknowledge(record, all);
}

void overlay_server::run(slot_record& record) {
  bytes message = record.request.take();
  byte_view tail = message.view().last(sizeof(request_trailer));
  const auto trailer = take<request_trailer>(tail);
  if (!trailer) return;
  message.shrink(message.size() - sizeof(request_trailer));
  record.at = stage::running;
  if ((record.head.flags & frame_head::wants_receipt) != 0) confirm_whole(record);
  deliver_with_credentials(node_,
                           {.server = trailer->instance,
                            .procedure = trailer->procedure,
                            .traced = trailer->traced,
                            .deadline = record.due,
                            .arguments = std::move(message),
                            .back = {this, record.ticket},
                            .is_alone = record.head.is_alone(),
                            .attached = trailer->attached},
                           record.client.node, (record.head.flags & frame_head::from_ingress) != 0);
}

void overlay_server::finish(std::uint32_t ticket, status outcome, bytes result) {
  slot_record* record = records_.find(
      [&](const slot_record& each) { return each.ticket == ticket && each.at == stage::running; });
  if (record == nullptr) return;  // Its client has moved on.
  begin_reply(*record, outcome, std::move(result));
}

void overlay_server::begin_reply(slot_record& record, status outcome, bytes result) {
  record.at = stage::replying;
  record.outcome = outcome;
  record.reply = std::move(result);
  send_reply(record, {});
}

void overlay_server::send_reply(slot_record& record, receipt theirs) {
  if (fragment_count(record.reply.size(), record.head.fragment_size) > fragment_limit) {
    record.outcome = error::too_large;
    record.reply = {};
  }
  frame_head head = record.head;
  head.kind = frame_kind::reply;
  head.flags = node_.is_ending() ? frame_head::ends_life : 0;
  head.outcome = record.outcome;
  if (server_channel* channel = channels_.proven_for(record.client)) {
    send_burst(node_, channel->keys, record.from, head, record.reply.view(), theirs, head.burst);
  }
}

void overlay_server::close(slot_record& record) {
  record.at = stage::over;
  record.request.take();
  record.reply = {};
  set_due(record, node_.machine().now() + (record_life_s_ * second));
}

void overlay_server::set_due(slot_record& record, micros due) {
  record.due = due;
  first_due_ = std::min(first_due_, due);
}

void overlay_server::acknowledge(const slot_record& record, const receipt& progress) {
  frame_head head = record.head;
  head.kind = frame_kind::request_ack;
  send_frame(node_, channels_.proven_for(record.client)->keys, record.from, head,
             bytes_of(progress));
}

micros overlay_server::poll(micros now) {
  if (now < first_due_) return first_due_;
  first_due_ = never;
  for (slot_record& record : records_) {
    if (record.due > now) {
      first_due_ = std::min(first_due_, record.due);
    } else if (record.at == stage::over) {
      channels_.note_forgotten(record.client, record.head.call);
      extract(record);
      --record_count_;
    } else {
      close(record);
    }
  }
  return first_due_;
}

}  // namespace ae::kernel
