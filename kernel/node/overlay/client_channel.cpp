#include "node/overlay/client_channel.hpp"

#include "node/node.hpp"

namespace ae::kernel {
namespace {

// The next call after this long begins a new session, which bounds what one key can give away.
constexpr micros session_life = 3600 * second;

}  // namespace

client_channel::client_channel(node& owner, const route_row& route)
    : node_(owner),
      pair_key_(&owner.plan().keys()[route.key]),
      hello_{.kind = frame_kind::hello,
             .flags = static_cast<std::uint8_t>(route.terms),
             .caller = owner.plan().node} {}

void client_channel::retire_if_worn() {
  if (node_.machine().now() >= worn_at_ || session_.is_half_spent()) retire();
}

void client_channel::greet(const route_row& route, std::uint32_t last_ended, std::uint32_t span) {
  // Every try is the same hello, so that whichever welcome comes first will do.
  if (hello_.session == 0) {
    hello_.session = node_.machine().random() | 1U;
    part_.draw(node_, hello_.terms());
  }
  hello_.route = route.id;
  hello_.call = last_ended;
  const greeting body{part_.share, node_.epoch()};
  const sealed_head frame{hello_, greeting_tag(*pair_key_, hello_, bytes_of(body))};
  pass_on(node_, route.first, frame, bytes_of(body), span);
}

frame_verdict client_channel::open(const sealed_head& frame, std::span<std::uint8_t> body) {
  const auto& [head, tag] = frame;
  if (head.kind == frame_kind::welcome) return take_welcome(frame, body);
  if (session_.id() == 0 || head.session != session_.id()) return frame_verdict::unknown_session;
  if (head.kind != frame_kind::stale) return session_.open(frame, body);
  if (!crypto::equal(tag, greeting_tag(*pair_key_, head, body))) return frame_verdict::forged;
  return frame_verdict::accepted;
}

frame_verdict client_channel::take_welcome(const sealed_head& frame, byte_view body) {
  const auto& [head, tag] = frame;
  if (hello_.session == 0 || head.session != hello_.session) {
    return head.session == session_.id() ? frame_verdict::replayed : frame_verdict::unknown_session;
  }
  const bool is_genuine = crypto::equal(tag, greeting_tag(*pair_key_, head, body, part_.share));
  const std::optional<greeting> theirs = take<greeting>(body);
  if (!is_genuine || !theirs) return frame_verdict::forged;
  session_ = part_.agree(node_, session_end::client, hello_, *pair_key_, theirs->share);
  hello_.session = 0;
  worn_at_ = node_.machine().now() + session_life;
  is_ready_ = true;
  return frame_verdict::accepted;
}

}  // namespace ae::kernel
