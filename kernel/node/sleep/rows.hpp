// What a node's table says of sleep. A table can be replaced, so no row is kept between polls.

#ifndef AE_NODE_SLEEP_ROWS_HPP
#define AE_NODE_SLEEP_ROWS_HPP

#include <cstdint>
#include <span>

#include "node/table.hpp"

namespace ae::kernel::sleeping {

// A last hop joins a holder to a sleeper over one network. Both know it by the id of that path.

// One of this node's holders.
struct holder_row {
  std::uint32_t last_hop;
  hop to_holder;
  std::uint32_t key;
  std::uint32_t round_trip_micros;
};

// A node that this one holds frames for.
struct sleeper_row {
  std::uint32_t last_hop;
  std::uint32_t node;
  hop to_sleeper;
  std::uint32_t every_ms;
  std::uint32_t quiet_ms;  // After so long with nothing from its clients, they have done.
  std::uint32_t round_trip_micros;
  std::uint32_t frame_micros;
  extent name;
  extent services;  // Each is the extent of a name.
};

// A route on which this node is the holder.
struct held_route_row {
  std::uint32_t route;
  std::uint32_t last_hop;
  std::uint32_t client;
  hop to_client;
};

// A route from this node to a sleeper.
struct called_route_row {
  std::uint32_t route;
  std::uint32_t key;  // What this node shares with the route's holder.
};

// The link between a client and its own node, where that is the holder.
inline constexpr std::uint32_t inner_link = 0;

class sleep_plan {
 public:
  explicit sleep_plan(const table& plan) : plan_(plan) {
    if (plan.sleep_rows.count != 0) row_ = plan.rows<row>(plan.sleep_rows).front();
  }

  bool sleeps() const { return row_.every_ms != 0; }
  std::uint32_t every_ms() const { return row_.every_ms; }
  std::uint32_t awake_ms() const { return row_.awake_ms; }
  auto holders() const { return plan_.rows<holder_row>(row_.holders); }
  auto sleepers() const { return plan_.rows<sleeper_row>(row_.sleepers); }
  auto held_routes() const { return plan_.rows<held_route_row>(row_.held_routes); }
  auto called_routes() const { return plan_.rows<called_route_row>(row_.called); }

  const holder_row* holder(std::uint32_t last_hop) const {
    return find_row(holders(), &holder_row::last_hop, last_hop);
  }
  const sleeper_row* sleeper(std::uint32_t last_hop) const {
    return find_row(sleepers(), &sleeper_row::last_hop, last_hop);
  }
  const held_route_row* held_route(std::uint32_t route) const {
    return find_row(held_routes(), &held_route_row::route, route);
  }
  const called_route_row* called_route(std::uint32_t route) const {
    return find_row(called_routes(), &called_route_row::route, route);
  }

  struct row {
    std::uint32_t every_ms = 0;  // 0 for a node that stays awake.
    std::uint32_t awake_ms = 0;
    extent holders = {}, sleepers = {}, held_routes = {}, called = {};
  };

 private:
  const table& plan_;
  row row_;
};

}  // namespace ae::kernel::sleeping

#endif
