#include "ports/linux/group/calling_end.hpp"

#include <utility>

namespace ae::linux_port {
namespace {

// At a gate that has opened, calls wait for the answer to the last detour, unless no answers come
// for this long. Its procedure has surely begun by then, and may be waiting for one of them.
constexpr micros detour_patience = 250 * millisecond;

}  // namespace

calling_end::calling_end(const group_setup& setup, const pair_view& pair, buffer_pool& buffers,
                         kernel_way& kernel)
    : setup_(setup),
      pair_(pair),
      buffers_(buffers),
      kernel_(kernel),
      lanes_(*reinterpret_cast<lane*>(pair.requests.data()), pair),
      turn_(observe(pair.gate->turn)),
      server_life_(observe(pair.gate->server)) {
  lanes_.face(reinterpret_cast<const lane*>(pair.replies.data()));
  lanes_.begin_session(session_of(pair.gate->client, server_life_));
}

status calling_end::send(const entry_head& request, const group::draft& arguments) {
  if (is_open()) {
    kernel_.report_start(request);
  } else if (lanes_.waiting.empty() && may_detour()) {
    return detour(request, arguments) ? status() : error::too_large;
  }
  if (arguments.size() > setup_.message_limit) return error::too_large;
  if (open_calls_ >= setup_.call_limit) return error::busy;
  // If the server is known to be down, the call waits for its next life.
  const bool is_gate_as_seen = !has_gate_changed();
  if (is_gate_as_seen && may_flush() && lanes_.try_write(request, arguments)) {
    lanes_.sent.push_back(*new receipt(request));
  } else if (!lanes_.post(request, arguments, &buffers_)) {
    return error::busy;
  }
  ++open_calls_;
  if (is_gate_as_seen) flush();
  return {};
}

void calling_end::collect(list<group::letter>& arrived) {
  // The kernel opens a gate after the ending that allows it, so this order misses no ending.
  const gate_turn earlier = std::exchange(turn_, observe(pair_.gate->turn));
  // Read before the replies, so that all that a crashed server answered is seen.
  const life server = observe(pair_.gate->server);
  for (std::uint32_t left = lanes_.unread(); left > 0; --left) take_reply(lanes_.read(), arrived);
  lanes_.finish_reading();
  if (server != server_life_) follow_server(server, is_open() && turn_ == earlier, arrived);
  if (!is_open()) {
    leave_lane(arrived);
  } else if (last_detour_) {
    return_to_lane();
  }
  flush();
}

void calling_end::follow_server(life server, bool has_stayed_open, list<group::letter>& arrived) {
  // One that crashes as it starts never opens the lane, and its calls would wait in vain.
  const bool crashed_starting = endings_of(server) - endings_of(server_life_) > (has_met_ ? 1 : 0);
  for (receipt& call : lanes_.sent) end_call(call, error::crashed, arrived);
  if (crashed_starting && has_stayed_open) {
    for (parcel& call : lanes_.waiting) end_call(call, error::crashed, arrived);
  }
  has_met_ = false;
  server_life_ = server;
  lanes_.begin_session(session_of(pair_.gate->client, server));
}

void calling_end::flush() {
  if (may_flush()) lanes_.flush();
  has_met_ = has_met_ || !lanes_.sent.empty() || lanes_.is_open();
}

bool calling_end::has_news() {
  if (has_gate_changed() || lanes_.unread() > 0) return true;
  if (lanes_.waiting.empty()) return false;
  if (!is_open()) return may_detour();
  return last_detour_ ? hold_until_ == never && lanes_.is_open() : lanes_.can_flush();
}

bool calling_end::may_detour() const {
  return passage_of(turn_) == passage::shut || (!is_open() && lanes_.has_all_been_read());
}

bool calling_end::detour(const entry_head& request, const group::draft& arguments) {
  if (!kernel_.send(request, arguments)) return false;
  last_detour_ = request.id;
  return true;
}

void calling_end::leave_lane(list<group::letter>& arrived) {
  hold_until_ = never;
  while (!lanes_.waiting.empty() && may_detour() && !kernel_.is_backed_up()) {
    parcel& call = lanes_.waiting.front();
    const auto copy = [&](std::span<std::uint8_t> to, wire::lender* /*lender*/) {
      call.copy_payload(to);
    };
    call.head.address = 0;
    if (detour(call.head, {call.head.size, copy})) {
      extract(call);
      --open_calls_;
    } else {
      end_call(call, error::busy, arrived);
    }
  }
  if (passage_of(turn_) != passage::closing || !lanes_.waiting.empty()) return;
  const auto is_awaited = [now = setup_.now()](const receipt& each) { return each.deadline > now; };
  if (lanes_.sent.find(is_awaited) == nullptr && lanes_.announce_empty(turn_)) setup_.kernel.ring();
}

// The wait counts from when the server is up.
void calling_end::return_to_lane() {
  if (!lanes_.is_open()) {
    hold_until_ = never;
  } else if (hold_until_ == never) {
    hold_until_ = setup_.now() + detour_patience;
  } else if (setup_.now() >= hold_until_) {
    last_detour_.reset();
    hold_until_ = never;
  }
}

void calling_end::note_kernel_reply(std::uint32_t id) {
  // Ids count up, and wrap.
  if (!last_detour_ || static_cast<std::int32_t>(id - *last_detour_) > 0) return;
  if (id == *last_detour_) last_detour_.reset();
  hold_until_ = never;
}

// A server can answer only the calls that it was sent.
void calling_end::take_reply(const arrival& reply, list<group::letter>& arrived) {
  receipt* call = lanes_.sent.find([&](const receipt& each) { return each.id == reply.head.id; });
  if (call == nullptr) return;
  if (!reply.payload) return end_call(*call, error::failed, arrived);
  if (reply.head.size > setup_.message_limit) return end_call(*call, error::too_large, arrived);
  end_call(*call, reply.head.outcome, arrived, *reply.payload);
}

void calling_end::end_call(receipt& call, status outcome, list<group::letter>& arrived,
                           byte_view result) {
  entry_head head{.kind = entry_kind::reply, .outcome = outcome, .id = extract(call)->id};
  --open_calls_;
  std::unique_ptr<group::letter> reply = group::letter::of(head, group::draft(result));
  if (!reply) {
    if (outcome.ok()) head.outcome = error::too_large;
    reply = group::letter::blank(head, 0);
  }
  if (!reply) fail(fault::out_of_memory);
  arrived.push_back(*reply.release());
}

}  // namespace ae::linux_port
