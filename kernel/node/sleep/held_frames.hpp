#ifndef AE_NODE_SLEEP_HELD_FRAMES_HPP
#define AE_NODE_SLEEP_HELD_FRAMES_HPP

#include <cstdint>

#include "base/list.hpp"
#include "node/overlay/frame.hpp"

namespace ae::kernel::sleeping {

// How a frame's wait ended. The numbers are in a report.
enum class held_outcome : std::uint8_t { delivered, expired, no_room };

struct held_frame : listed {
  sealed_head sealed;
  bytes body;
  micros arrived = 0;
  micros expires = 0;

  // A call has one such frame at a time.
  bool opens_call() const;
};

// The frames of one route, oldest first. It lasts while its client waits, even with none.
struct route_queue : listed {
  std::uint32_t route = 0;
  std::uint32_t last_hop = 0;
  std::uint32_t sleeper = 0;
  micros wanted_until = 0;
  std::size_t charged = 0;
  owning_list<held_frame> frames;
};

// All that a holder holds, within one budget. It cannot tell a client's frame from a stranger's, so
// nothing depends on a frame being kept: its client asks again once the sleeper is awake.
class held_frames {
 public:
  explicit held_frames(node& owner) : node_(owner) {}

  list<route_queue>& queues() { return queues_; }
  // Null if there is no memory for one.
  route_queue* queue_for(std::uint32_t route);
  // Keeps it, unless it repeats one that is kept or its route has its share already.
  void offer(route_queue& queue, const sealed_head& frame, byte_view body, micros expires);
  std::unique_ptr<held_frame> release(route_queue& queue, held_frame& frame, held_outcome outcome);
  void close(route_queue& queue);
  // Drops what is past its time, and returns when there will be more.
  micros expire(micros now);

 private:
  bool make_room(const route_queue& queue, std::size_t charge);
  void report(const route_queue& queue, const held_frame& frame, held_outcome outcome);

  node& node_;
  owning_list<route_queue> queues_;
  std::size_t charged_ = 0;
  micros first_due_ = never;  // Nothing expires sooner.
};

}  // namespace ae::kernel::sleeping

#endif
