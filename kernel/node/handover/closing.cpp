#include "node/handover/closing.hpp"

#include "node/node.hpp"

namespace ae::kernel {

closing::promise* closing::find(client_id client) {
  return promises_.find([&](const promise& each) { return each.client == client; });
}

bool closing::is_taken(const record& each) {
  const auto is_it = [&](const held_call& held) {
    return has_made(held.waiting) && held.waiting.back.ticket == each.ticket;
  };
  return each.at != overlay_server::stage::receiving && held_.find(is_it) == nullptr;
}

// A call that has lost its slot to a later one may have run too, but its client has done with it.
closing::promise* closing::promise_to(const server_channel& channel) {
  if (promise* made = find(channel.client)) return made;
  promise* fresh = promises_.try_add();
  if (fresh == nullptr) return nullptr;
  fresh->client = channel.client;
  fresh->last_call = channel.last_forgotten;
  for (const record& each : server_.records_) {
    if (each.client != channel.client || !is_later(each.head.call, fresh->last_call)) continue;
    if (is_taken(each)) fresh->last_call = each.head.call;
  }
  return fresh;
}

bool closing::is_allowed(const record& each) {
  const promise* made = find(each.client);
  return made != nullptr && !is_later(each.head.call, made->last_call);
}

bool closing::may_run(const call& incoming) {
  const record* found = server_.records_.find(
      [&](const record& each) { return each.ticket == incoming.back.ticket; });
  return found != nullptr && is_allowed(*found);
}

closing::progress closing::tell_clients() {
  progress left;
  for (server_channel& channel : server_.channels_.all()) {
    // One that has only been welcomed is about to send its first request.
    left.has_clients = true;
    left.heard += channel.keys.id() + (channel.is_proven ? 1 : 0);
    const promise* made = channel.is_proven ? promise_to(channel) : nullptr;
    if (made == nullptr) continue;
    send_frame(node_, channel.keys, channel.heard_from,
               {.kind = frame_kind::closed,
                .route = channel.heard_on,
                .caller = channel.client.node,
                .call = made->last_call});
  }
  for (record& each : server_.records_) {
    if (each.at == overlay_server::stage::over || !is_allowed(each)) continue;
    left.heard += each.head.counter;
    if (each.at == overlay_server::stage::running) left.is_running = true;
    if (each.at != overlay_server::stage::replying) continue;
    if (each.reply.size() > unacknowledged_reply_limit) left.has_large_reply = true;
    if (each.reply.size() <=
        std::max<std::size_t>(each.head.fragment_size, unacknowledged_reply_limit)) {
      server_.send_reply(each, {});
    }
  }
  return left;
}

}  // namespace ae::kernel
