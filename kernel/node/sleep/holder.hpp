#ifndef AE_NODE_SLEEP_HOLDER_HPP
#define AE_NODE_SLEEP_HOLDER_HPP

#include <array>
#include <cstdint>

#include "base/list.hpp"
#include "node/sleep/frames.hpp"
#include "node/sleep/held_frames.hpp"
#include "node/sleep/rows.hpp"

namespace ae::kernel::sleeping {

// What a holder knows of a sleeper, over one network. Its times are from the last check-in.
struct presence {
  bool was_seen = false;
  micros seen_at = 0;
  micros awake_until = 0;
  micros due_at = 0;

  // To the next waking by the clock, if the sleeper has kept to it.
  micros until_due(micros now, micros every) const {
    return now < due_at ? due_at - now : every - ((now - due_at) % every);
  }
};

// The last awake node's side: it keeps frames for its sleepers, and tells their clients to wait.
class holder {
 public:
  explicit holder(node& owner) : node_(owner), held_(owner) {}

  // Takes a frame that is on its way to a sleeper.
  frame_verdict take_frame(const held_route_row& route, const sealed_head& frame, byte_view body);
  frame_verdict take_check_in(const sealed_head& frame, byte_view body);
  // Does what is due, and returns when there will be more.
  micros poll();

  presence presence_at(std::uint32_t last_hop);
  std::uint32_t calls_held_at(std::uint32_t last_hop);

 private:
  struct sleeper : listed {
    std::uint32_t last_hop = 0;
    presence known;
    nonce waking = {};
    nonce ticket = {};
    micros ticket_expires = 0;
    micros link_free_at = 0;  // Held frames leave no faster than the link takes them.
  };

  sleeper* find(std::uint32_t last_hop);
  bool has_seen(const sealed_head& request);
  void pass(const sleeper_row& row, const sleeper& awake, const sealed_head& frame, byte_view body,
            micros held);
  void deliver_next(route_queue& queue, const sleeper_row& row, sleeper& awake, micros now);
  void tell_client(const held_route_row& route, frame_head notice);

  node& node_;
  held_frames held_;
  owning_list<sleeper> sleepers_;
  // A part of the tag of each request that last came in a sleep.
  std::array<std::uint32_t, 64> recent_ = {};
  std::uint32_t recent_count_ = 0;
};

}  // namespace ae::kernel::sleeping

#endif
