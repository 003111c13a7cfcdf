#ifndef AE_NODE_OVERLAY_CLIENT_CHANNEL_HPP
#define AE_NODE_OVERLAY_CLIENT_CHANNEL_HPP

#include <cstdint>
#include <span>

#include "node/overlay/session.hpp"

namespace ae::kernel {

// A client's side of the key exchange with one node, and the session that comes of it.
class client_channel {
 public:
  // Any route to the node says which key and which terms.
  client_channel(node& owner, const route_row& route);

  bool is_ready() const { return is_ready_; }
  bool knows(std::uint32_t id) const { return id == session_.id() || id == hello_.session; }
  session& current() { return session_; }

  // Nothing more is sent in the session, though what arrives in it is read until there is another.
  void retire() { is_ready_ = false; }
  void retire_if_worn();
  // Takes the key and the terms from a new table. True if they differ, and so the session is
  // retired.
  bool adopt(const route_row& route);
  // Asks for a session, in which no call up to `last_ended` will be made.
  void greet(const route_row& route, std::uint32_t last_ended, std::uint32_t span);
  // Checks any frame from the server, and decrypts it in place. A welcome makes the channel ready.
  frame_verdict open(const sealed_head& frame, std::span<std::uint8_t> body);

 private:
  frame_verdict take_welcome(const sealed_head& frame, byte_view body);

  node& node_;
  const crypto::digest* pair_key_;
  frame_head hello_;  // Its session is 0 unless a welcome is awaited.
  key_part part_;
  session session_;
  micros worn_at_ = 0;
  bool is_ready_ = false;
};

}  // namespace ae::kernel

#endif
