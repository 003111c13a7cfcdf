#include "node/overlay/server_channels.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {

crypto::digest server_channels::pair_key_for(frame_head& head) const {
  const table& plan = node_.plan();
  head.flags = static_cast<std::uint8_t>((head.flags & frame_head::from_ingress) | plan.terms);
  const exchange_frame leaf{.terms = head.flags, .client = head.caller};
  return crypto::hmac_of(plan.node_root(), bytes_of(leaf));
}

frame_verdict server_channels::take_hello(hop from, const sealed_head& frame, byte_view body,
                                          std::uint16_t slot_limit) {
  if (!is_welcoming_) return frame_verdict::out_of_date;
  frame_head head = frame.head;
  const crypto::digest pair_key = pair_key_for(head);
  const bool is_genuine = crypto::equal(frame.tag, greeting_tag(pair_key, frame.head, body));
  const std::optional<greeting> theirs = take<greeting>(body);
  if (!is_genuine || !theirs) return frame_verdict::forged;

  server_channel* channel = find(head);
  if (channel == nullptr) channel = add(head, pair_key, *theirs);
  if (channel == nullptr) return frame_verdict::no_memory;
  if (channel->is_proven) return frame_verdict::replayed;
  head.kind = frame_kind::welcome;
  head.slot = slot_limit;
  head.size = static_cast<std::uint32_t>(std::min<micros>(node_.since_last_life(), UINT32_MAX));
  const greeting ours{channel->share, node_.epoch()};
  const crypto::seal_tag tag = greeting_tag(pair_key, head, bytes_of(ours), theirs->share);
  pass_on(node_, from, {head, tag}, bytes_of(ours));
  return frame_verdict::accepted;
}

server_channel* server_channels::add(const frame_head& hello, const crypto::digest& pair_key,
                                     const greeting& from) {
  server_channel* channel = channels_.find([&](const server_channel& each) {
    return each.client.node == hello.caller && !each.is_proven;
  });
  if (channel == nullptr) channel = channels_.try_add();
  if (channel == nullptr) return nullptr;
  key_part part;
  part.draw(node_, hello.terms());
  channel->client = {hello.caller, from.epoch};
  channel->keys = part.agree(node_, session_end::server, hello, pair_key, from.share);
  channel->share = part.share;
  channel->last_forgotten = hello.call;
  return channel;
}

void server_channels::send_stale(hop to, frame_head head) {
  const crypto::digest pair_key = pair_key_for(head);
  head.kind = frame_kind::stale;
  pass_on(node_, to, {head, greeting_tag(pair_key, head, {})}, {});
}

server_channel* server_channels::find(const frame_head& head) {
  return channels_.find([&](const server_channel& each) {
    return each.client.node == head.caller && each.keys.id() == head.session;
  });
}

server_channel* server_channels::proven_for(client_id client) {
  return channels_.find(
      [&](const server_channel& each) { return each.client == client && each.is_proven; });
}

void server_channels::prove(server_channel& channel) {
  if (std::exchange(channel.is_proven, true)) return;
  for (server_channel& each : channels_) {
    if (each.client.node == channel.client.node && &each != &channel) extract(each);
  }
}

void server_channels::note_forgotten(client_id client, std::uint32_t call) {
  for (server_channel& each : channels_) {
    if (each.client == client && is_later(call, each.last_forgotten)) each.last_forgotten = call;
  }
}

}  // namespace ae::kernel
