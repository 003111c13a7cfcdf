// For a port that preempts its groups: how one group's turn is spread over slices of time.

#ifndef AE_NODE_GROUPS_SLICED_TURN_HPP
#define AE_NODE_GROUPS_SLICED_TURN_HPP

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/time.hpp"

namespace ae::kernel {

struct slicing {
  // A slice that lasts longer was stalled, by a device or from outside, and not computing.
  micros longest_slice;
  // A preempted group stands back for this long while the node has short work, such as a packet,
  micros standing_back;
  // unless its turn has had less than this.
  micros least_share;
};

template <slicing Rules>
class sliced_turn {
 public:
  bool is_preempted() const { return is_preempted_; }

  // Asked before each slice. `short_work` counts the node's packets and finished turns.
  bool stands_back(std::uint32_t short_work, auto now) {
    const bool is_node_busy = std::exchange(short_work_seen_, short_work) != short_work;
    return is_preempted_ && is_node_busy && now() < stands_back_until_;
  }

  // False if the group is stuck.
  bool preempt(micros began, micros ended, std::uint32_t watchdog_ms) {
    if (!std::exchange(is_preempted_, true)) computed_ = 0;
    computed_ += std::min(ended - began, Rules.longest_slice);
    stands_back_until_ = computed_ < Rules.least_share ? 0 : ended + Rules.standing_back;
    return computed_ < watchdog_ms * millisecond;
  }

  void end() { is_preempted_ = false; }

 private:
  micros computed_ = 0;
  micros stands_back_until_ = 0;
  std::uint32_t short_work_seen_ = 0;
  bool is_preempted_ = false;
};

}  // namespace ae::kernel

#endif
