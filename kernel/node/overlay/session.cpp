#include "node/overlay/session.hpp"

#include <algorithm>
#include <bit>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

crypto::nonce nonce_of(session_end sender, std::uint32_t counter) {
  return std::bit_cast<crypto::nonce>(
      std::array<std::uint32_t, 3>{static_cast<std::uint32_t>(sender), counter, 0});
}

}  // namespace

session::session(session_end end, const frame_head& hello, const crypto::digest& key)
    : key_(key), id_(hello.session), terms_(hello.terms()), end_(end) {}

crypto::sealed_parts session::parts(const frame_head& head, std::span<std::uint8_t> body) const {
  if ((terms_ & frame_head::in_clear) != 0) return {.clear = {bytes_of(head), body}};
  return {.clear = {bytes_of(head)}, .secret = {body}};
}

std::uint32_t session::send(node& from, hop to, frame_head& head, byte_view body) {
  // The message itself stays as it is, to be sent again.
  std::optional<bytes> copy = bytes::copy(body);
  if (!copy || last_sent_ == UINT32_MAX) return 0;
  head.flags |= terms_;
  head.session = id_;
  head.counter = ++last_sent_;
  const sealed_head sealed{
      head, crypto::seal(key_, nonce_of(end_, head.counter), parts(head, copy->span()))};
  from.overlay()->send(to, sealed, copy->view());
  return static_cast<std::uint32_t>(sizeof sealed + body.size());
}

frame_verdict session::open(const sealed_head& frame, std::span<std::uint8_t> body) {
  const auto& [head, tag] = frame;
  const session_end sender = head.is_for_server() ? session_end::client : session_end::server;
  if (!crypto::open(key_, nonce_of(sender, head.counter), parts(head, body), tag)) {
    return frame_verdict::forged;
  }
  // Its sender has the key, but that gives it no say over the terms.
  if (head.terms() != terms_) return frame_verdict::malformed;
  return is_new(head.counter) ? frame_verdict::accepted : frame_verdict::replayed;
}

bool session::is_new(std::uint32_t counter) {
  const auto byte_of = [&](std::uint32_t each) -> auto& { return seen_[each % replay_window / 8]; };
  // Only the last window's worth of a leap has bits to clear.
  if (counter > newest_ && counter - newest_ > replay_window) newest_ = counter - replay_window;
  while (newest_ < counter) {
    ++newest_;
    byte_of(newest_) &= ~receipt::bit_of(newest_);
  }
  const std::uint8_t bit = receipt::bit_of(counter);
  if (newest_ - counter >= replay_window || (byte_of(counter) & bit) != 0) return false;
  byte_of(counter) |= bit;
  return true;
}

crypto::seal_tag greeting_tag(const crypto::digest& pair_key, const frame_head& head,
                              byte_view body, byte_view answering) {
  crypto::hmac mac(pair_key);
  for (const byte_view part : {bytes_of(head), body, answering}) mac.add(part);
  return std::bit_cast<std::array<crypto::seal_tag, 2>>(mac.finish())[0];
}

void pass_on(node& from, hop to, const sealed_head& frame, byte_view body, std::uint32_t span) {
  from.overlay()->send(to, frame, body);
  const auto size = static_cast<std::uint32_t>(sizeof frame + body.size());
  from.owner().report_sent(to, {.last = frame.head, .bytes = size}, span);
}

void key_part::draw(node& owner, std::uint8_t terms) {
  owner.machine().fill_random(secret);
  const bool is_hidden = (terms & frame_head::forward_secret) != 0;
  share = is_hidden ? owner.parts().key_agreement(secret, crypto::base_point) : secret;
}

session key_part::agree(node& owner, session_end end, const frame_head& hello,
                        const crypto::digest& pair_key, const crypto::digest& their_share) {
  std::array<crypto::digest, 2> shares{share, their_share};
  if (end == session_end::server) shares = {their_share, share};
  std::array<crypto::digest, 2> secrets{pair_key};
  if ((hello.flags & frame_head::forward_secret) != 0) {
    secrets[1] = owner.parts().key_agreement(secret, their_share);
  }
  secret = {};
  return {end, hello, crypto::hkdf(bytes_of(shares), bytes_of(secrets), {})};
}

}  // namespace ae::kernel
