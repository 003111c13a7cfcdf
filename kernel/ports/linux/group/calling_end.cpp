#include "ports/linux/group/calling_end.hpp"

namespace ae::linux_port {

calling_end::calling_end(const group_setup& setup, const pair_view& pair, buffer_pool& buffers)
    : setup_(setup),
      pair_(pair),
      buffers_(buffers),
      lanes_(*reinterpret_cast<lane*>(pair.requests.data()), pair.other_end) {
  lanes_.face(reinterpret_cast<const lane*>(pair.replies.data()));
}

status calling_end::send(const entry_head& request, const group::draft& arguments) {
  if (arguments.size() > setup_.message_limit) return error::too_large;
  if (open_calls_ >= setup_.call_limit || !lanes_.post(request, &arguments, &buffers_)) {
    return error::busy;
  }
  ++open_calls_;
  // If the server is known to be down, the call waits for its next life.
  if (!has_server_changed()) flush();
  return {};
}

void calling_end::collect(list<group::letter>& arrived) {
  // Read first, so that all that a crashed server answered is seen.
  const life server = observe(setup_.lives[pair_.server]);
  for (std::uint32_t left = lanes_.unread(); left > 0; --left) take_reply(lanes_.read(), arrived);
  lanes_.finish_reading();
  if (server != server_life_) {
    // One that crashes as it starts never opens the lane, and its calls would wait in vain.
    const bool crashed_starting =
        endings_of(server) - endings_of(server_life_) > (has_met_ ? 1 : 0);
    for (parcel& call : lanes_.sent) end_call(call, error::crashed, arrived);
    if (crashed_starting) {
      for (parcel& call : lanes_.waiting) end_call(call, error::crashed, arrived);
    }
    has_met_ = false;
    server_life_ = server;
    lanes_.begin_session(session_of(setup_.lives[pair_.client], server));
  }
  flush();
}

void calling_end::flush() {
  lanes_.flush();
  has_met_ = has_met_ || !lanes_.sent.empty() || lanes_.is_open();
}

bool calling_end::has_news() {
  return has_server_changed() || lanes_.unread() > 0 || lanes_.can_flush();
}

// A server can answer only the calls that it was sent.
void calling_end::take_reply(const arrival& reply, list<group::letter>& arrived) {
  parcel* call =
      lanes_.sent.find([&](const parcel& each) { return each.head.id == reply.head.id; });
  if (call == nullptr) return;
  if (!reply.payload) {
    end_call(*call, error::failed, arrived);
    return;
  }
  std::optional<bytes> result;
  if (reply.head.size <= setup_.message_limit) result = bytes::copy(*reply.payload);
  group::letter& answer = end_call(*call, result ? reply.head.outcome : error::too_large, arrived);
  if (result) answer.payload = std::move(*result);
}

group::letter& calling_end::end_call(parcel& call, status outcome, list<group::letter>& arrived) {
  const std::uint32_t id = extract(call)->head.id;
  --open_calls_;
  arrived.push_back(*new group::letter());
  arrived.back().head = {.kind = entry_kind::reply, .outcome = outcome, .id = id};
  return arrived.back();
}

}  // namespace ae::linux_port
