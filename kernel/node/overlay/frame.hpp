// What crosses a link. docs/internals/protocols.md has the format and the rules.

#ifndef AE_NODE_OVERLAY_FRAME_HPP
#define AE_NODE_OVERLAY_FRAME_HPP

#include <array>
#include <cstdint>

#include "base/metrics.hpp"
#include "base/status.hpp"
#include "base/time.hpp"
#include "crypto/aead.hpp"
#include "node/call.hpp"

namespace ae::kernel {

enum class frame_kind : std::uint8_t {
  request = 1,
  request_ack,
  reply,
  reply_ack,
  stale,
  probe,
  probe_ack,
  hello,
  welcome,
  closed,
  asleep,
  awake,
  check_in,
  check_in_answer,
};

// What a node made of a frame.
enum class frame_verdict : std::uint8_t {
  accepted,
  forwarded,
  malformed,
  forged,
  replayed,
  unknown_session,
  unknown_route,
  no_memory,
  held,
  asleep,
  out_of_date,
};

// A reply this small is not worth a frame to say that the server may drop it.
inline constexpr std::size_t unacknowledged_reply_limit = 64;

// For the numbers of calls, which wrap.
constexpr bool is_later(std::uint32_t call, std::uint32_t than) {
  return static_cast<std::int32_t>(call - than) > 0;
}

struct frame_head {
  static constexpr std::uint8_t current_version = 2;
  // A flag: the sender now waits for an answer.
  static constexpr std::uint8_t ends_burst = 1;
  // A flag: other requests wait behind this one, so say at once that it has arrived.
  static constexpr std::uint8_t wants_receipt = 2;
  // A flag: the calling group had no other call open to this node.
  static constexpr std::uint8_t alone = 4;
  // A flag of a reply: the server is about to reboot, so its session is of no more use.
  static constexpr std::uint8_t ends_life = 8;
  // The terms of a session are flags too. They are part of its key, so a client cannot pick them.
  static constexpr std::uint8_t in_clear = 16;
  static constexpr std::uint8_t forward_secret = 32;
  static constexpr std::uint8_t from_ingress = 64;
  // The terms of the key that a holder shares with a sleeper or a client. No session has them.
  static constexpr std::uint8_t with_holder = 128;
  static constexpr std::uint32_t no_deadline = UINT32_MAX;

  std::uint8_t version = current_version;
  frame_kind kind = frame_kind::request;
  std::uint8_t flags = 0;
  std::uint8_t round = 0;  // Counts the client's transmissions. The server echoes it.
  status outcome = {};
  std::uint8_t burst = 0;  // The most fragments that the route takes at once.
  std::uint16_t slot = 0;
  std::uint32_t route = 0;
  std::uint32_t caller = 0;
  std::uint32_t session = 0;
  std::uint32_t counter = 0;  // Of its sender's frames in the session.
  std::uint32_t call = 0;
  std::uint32_t remaining_ms = 0;
  std::uint32_t size = 0;  // Of the whole message. In a welcome, `node::since_last_life`.
  std::uint16_t fragment = 0;
  std::uint16_t fragment_size = 0;

  bool is_for_server() const {
    return kind == frame_kind::request || kind == frame_kind::reply_ack ||
           kind == frame_kind::probe || kind == frame_kind::hello;
  }
  std::uint8_t terms() const { return flags & (in_clear | forward_secret | from_ingress); }
  bool is_alone() const { return (flags & alone) != 0; }
  bool is_last_of_burst() const { return (flags & ends_burst) != 0; }
};

// All of a frame but its body.
struct sealed_head {
  frame_head head;
  crypto::seal_tag tag;
};

// The body of a hello and of a welcome.
struct greeting {
  crypto::digest share;
  std::uint32_t epoch;
};

// Ends a request's message, which leaves the arguments aligned at its start.
struct request_trailer {
  std::uint32_t instance;
  std::uint32_t procedure;
  attachments attached;
  span_ids traced;
};

// The body of an acknowledgement: the fragments that have arrived.
struct receipt {
  static constexpr std::uint32_t window = 256;

  std::uint32_t first_missing = 0;
  // A bit for each fragment of the window that starts there, at its index modulo the window.
  std::array<std::uint8_t, window / 8> arrived = {};

  bool has(std::uint32_t index) const { return (arrived[index % window / 8] & bit_of(index)) != 0; }
  void flip(std::uint32_t index) { arrived[index % window / 8] ^= bit_of(index); }
  static std::uint8_t bit_of(std::uint32_t index) { return 1U << (index % 8); }
};

}  // namespace ae::kernel

#endif
