// What a holder and the nodes on either side of it say to each other. Each of those shares a key
// with it, which opens no session. docs/internals/protocols.md has the rules.

#ifndef AE_NODE_SLEEP_FRAMES_HPP
#define AE_NODE_SLEEP_FRAMES_HPP

#include <algorithm>
#include <array>
#include <cstdint>

#include "node/overlay/session.hpp"
#include "node/table.hpp"

namespace ae::kernel::sleeping {

// Nobody can guess one, and no boot repeats one.
using nonce = std::array<std::uint8_t, 8>;

struct check_in {
  nonce waking;  // The sleeper's, for as long as it stays awake.
  nonce ticket;  // The holder's latest, which shows that this is no recording.
  std::uint32_t stays_ms;
  std::uint32_t due_in_ms;  // Until the next waking by the clock.
};

struct check_in_answer {
  nonce waking;
  nonce ticket;  // For the next check-in.
  std::uint32_t quiet_ms;
  std::uint16_t is_accepted;
  std::uint16_t has_clients;  // Some wait for the sleeper.
};

// Ends each request frame from a holder, which cannot change the time in the frame's head.
struct stamp {
  std::uint32_t held_ms;
  std::array<std::uint8_t, 8> tag;
};

stamp stamp_for(const crypto::digest& key, const nonce& waking, const sealed_head& request,
                std::uint32_t held_ms);

// What a holder shares with another node, which has it in its table.
crypto::digest holder_key(const table& holder, std::uint32_t other);

void send_tagged(node& from, hop to, const crypto::digest& key, const frame_head& head,
                 byte_view body = {});
bool is_genuine(const crypto::digest& key, const sealed_head& frame, byte_view body);

constexpr std::uint32_t whole_ms(micros length) {
  return static_cast<std::uint32_t>(std::min<micros>(length / millisecond, UINT32_MAX));
}

}  // namespace ae::kernel::sleeping

#endif
