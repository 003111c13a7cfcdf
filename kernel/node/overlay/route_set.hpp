#ifndef AE_NODE_OVERLAY_ROUTE_SET_HPP
#define AE_NODE_OVERLAY_ROUTE_SET_HPP

#include <cstdint>
#include <span>

#include "node/overlay/frame.hpp"
#include "node/table.hpp"

namespace ae::kernel {

class node;

// The routes to one node, cheapest first, and what we have learnt of them. It probes only while
// calls are being made, so an idle node stays silent.
class route_set {
 public:
  route_set(node& owner, std::span<const route_row> routes);

  const route_row& active() const { return routes_[active_]; }
  bool has(std::uint32_t id) const { return find_row(routes_, &route_row::id, id) != nullptr; }
  // Takes a new table's routes to the same node. True if that changed the active one.
  bool adopt(std::span<const route_row> routes);

  // The most fragments to send without waiting for a receipt.
  std::uint8_t burst() const;
  // How long to wait for the answer to this many frames.
  micros patience(std::uint32_t frames) const;
  // No frame and its answer have together taken less.
  micros least_round_trip() const { return least_round_trip_ - (least_round_trip_ / 4); }
  void measure(micros round_trip);

  // Call it for each transmission that asks for an answer. Returns the routes to probe now.
  [[nodiscard]] std::span<const route_row> note_asked(std::uint32_t frames);
  // Call it for each frame from the server. True if that changed the active route.
  bool note_heard(const frame_head& head);

 private:
  node& node_;
  std::span<const route_row> routes_;
  std::uint32_t active_ = 0;
  micros round_trip_;
  micros least_round_trip_ = never;
  micros suspect_from_ = never;  // When the active route will have been silent for too long.
  micros probed_at_ = 0;
};

}  // namespace ae::kernel

#endif
