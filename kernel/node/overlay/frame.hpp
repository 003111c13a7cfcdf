// What crosses a link. docs/protocol.md has the format and the rules.

#ifndef AE_NODE_OVERLAY_FRAME_HPP
#define AE_NODE_OVERLAY_FRAME_HPP

#include <array>
#include <cstdint>

#include "base/metrics.hpp"
#include "base/status.hpp"
#include "base/time.hpp"

namespace ae::kernel {

enum class frame_kind : std::uint8_t {
  request = 1,
  request_ack,
  reply,
  reply_ack,
  stale,
  probe,
  probe_ack
};

struct frame_head {
  static constexpr std::uint8_t current_version = 1;
  // A flag: the sender now waits for an answer.
  static constexpr std::uint8_t ends_burst = 1;
  // A flag: other requests wait behind this one, so say at once that it has arrived.
  static constexpr std::uint8_t wants_receipt = 2;
  // A flag: the calling group had no other call open to this node.
  static constexpr std::uint8_t alone = 4;
  // A flag of a reply: the server is about to reboot, so its epoch is of no more use.
  static constexpr std::uint8_t ends_life = 8;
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
  std::uint32_t caller_epoch = 0;
  std::uint32_t server_epoch = 0;
  std::uint32_t call = 0;
  std::uint32_t remaining_ms = 0;
  std::uint32_t size = 0;  // Of the whole message.
  std::uint16_t fragment = 0;
  std::uint16_t fragment_size = 0;

  bool is_for_server() const {
    return kind == frame_kind::request || kind == frame_kind::reply_ack ||
           kind == frame_kind::probe;
  }
  bool is_alone() const { return (flags & alone) != 0; }
  bool is_last_of_burst() const { return (flags & ends_burst) != 0; }
};

// Ends a request's message, which leaves the arguments aligned at its start.
struct request_trailer {
  std::uint32_t instance;
  std::uint32_t procedure;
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

// The body of a `stale` frame.
struct boot_notice {
  micros since_last_life;    // No earlier boot of the server has run for at least this long.
  std::uint32_t slot_limit;  // How many slots of this client it has room to remember.
  std::uint32_t reserved = 0;
};

}  // namespace ae::kernel

#endif
