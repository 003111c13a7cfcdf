#include "node/sleep/frames.hpp"

#include "node/overlay/server_channels.hpp"

namespace ae::kernel::sleeping {

stamp stamp_for(const crypto::digest& key, const nonce& waking, const sealed_head& request,
                std::uint32_t held_ms) {
  // The request's own tag stands for its body.
  const struct {
    crypto::seal_tag request;
    std::uint32_t held_ms;
  } covered{request.tag, held_ms};
  const crypto::seal_tag tag = greeting_tag(key, request.head, bytes_of(covered), waking);
  stamp made{held_ms, {}};
  std::copy_n(tag.begin(), made.tag.size(), made.tag.begin());
  return made;
}

crypto::digest holder_key(const table& holder, std::uint32_t other) {
  const exchange_frame leaf{.terms = frame_head::with_holder, .client = other};
  return crypto::hmac_of(holder.node_root(), bytes_of(leaf));
}

void send_tagged(node& from, hop to, const crypto::digest& key, const frame_head& head,
                 byte_view body) {
  pass_on(from, to, {head, greeting_tag(key, head, body)}, body);
}

bool is_genuine(const crypto::digest& key, const sealed_head& frame, byte_view body) {
  return crypto::equal(frame.tag, greeting_tag(key, frame.head, body));
}

}  // namespace ae::kernel::sleeping
