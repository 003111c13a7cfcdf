// What protects frames from end to end. docs/internals/protocols.md has the key exchange.

#ifndef AE_NODE_OVERLAY_SESSION_HPP
#define AE_NODE_OVERLAY_SESSION_HPP

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "node/overlay/frame.hpp"
#include "node/table.hpp"

namespace ae::kernel {

class node;

enum class session_end : std::uint8_t { client, server };

// One end of the frames between one boot of a client and one boot of a server, under one key.
class session {
 public:
  session() = default;
  // Takes its id and its terms from the client's hello.
  session(session_end end, const frame_head& hello, const crypto::digest& key);

  std::uint32_t id() const { return id_; }
  bool is_half_spent() const { return std::max(last_sent_, newest_) > UINT32_MAX / 2; }

  // Gives `head` its session and its counter. Returns the frame's size, or 0 if it was not sent.
  std::uint32_t send(node& from, hop to, frame_head& head, byte_view body);
  // Decrypts the body in place.
  frame_verdict open(const sealed_head& frame, std::span<std::uint8_t> body);

 private:
  // A frame that this many later ones have overtaken is lost.
  static constexpr std::uint32_t replay_window = 512;

  crypto::sealed_parts parts(const frame_head& head, std::span<std::uint8_t> body) const;
  bool is_new(std::uint32_t counter);

  crypto::digest key_ = {};
  std::uint32_t id_ = 0;
  std::uint32_t last_sent_ = 0;
  std::uint32_t newest_ = 0;
  std::uint8_t terms_ = 0;
  session_end end_ = session_end::client;
  std::array<std::uint8_t, replay_window / 8> seen_ = {};  // At each counter modulo the window.
};

// The frames that come before a session are tagged with the key that the pair always shares.
// `answering` is the share of the hello that a welcome answers.
crypto::seal_tag greeting_tag(const crypto::digest& pair_key, const frame_head& head,
                              byte_view body, byte_view answering = {});
// Sends a frame that has its tag. `span` is that of the call that it is sent for, or 0.
void pass_on(node& from, hop to, const sealed_head& frame, byte_view body, std::uint32_t span = 0);

// One end's random part in a key exchange.
struct key_part {
  crypto::digest secret = {};
  crypto::digest share = {};  // With forward secrecy its X25519 public key, and else the same.

  void draw(node& owner, std::uint8_t terms);
  // Forgets the secret.
  session agree(node& owner, session_end end, const frame_head& hello,
                const crypto::digest& pair_key, const crypto::digest& their_share);
};

}  // namespace ae::kernel

#endif
