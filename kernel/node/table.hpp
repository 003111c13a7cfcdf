// What the plan says about this node. The image builder stamps it in after the link, so a change
// of placement or route needs no compiler. docs/internals/formats.md has the format.

#ifndef AE_NODE_TABLE_HPP
#define AE_NODE_TABLE_HPP

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "crypto/sha256.hpp"

namespace ae::kernel {

// A list's place, in bytes from the start of the table.
struct extent {
  std::uint32_t offset;
  std::uint32_t count;
};

struct group_row {
  std::uint32_t id;
  std::uint32_t is_kernel;
  std::uint32_t memory;       // Bytes of RAM, with its stack and static data.
  std::uint32_t ram_start;    // Boards only.
  std::uint32_t flash_start;  // Or on Linux, where it is in the executable.
  std::uint32_t watchdog_ms;  // How long it may compute without yielding.
  std::uint32_t backoff_ms;   // The longest wait before a restart.
};

// Wherever a row has a `key`, that is an index into the table's keys.
struct local_row {
  static constexpr std::uint32_t imported = UINT32_MAX;
  static constexpr std::uint32_t in_kernel = imported - 1;

  std::uint32_t instance;
  std::uint32_t group;    // An index, `imported` or `in_kernel`.
  std::uint32_t key = 0;  // Its root token's tag.
  extent interface = {};  // Words that tell constraints where its arguments are.
};

// `group` holds `client`, which is wired to `instance`.
struct grant_row {
  std::uint32_t group;
  std::uint32_t instance;
  std::uint32_t client = 0;
  std::uint32_t key = 0;  // Its token's tag, if the instance is on another node.
  extent frames = {};     // Its token's bytes. A wire within the node has none unless narrowed.
};

struct fact_row {
  std::uint32_t name;
  std::uint32_t instance;
  std::uint32_t procedure;
  std::uint32_t type;
  std::uint32_t every_ms;
};

struct hop {
  std::uint32_t link;
  std::uint32_t neighbour;
};

struct remote_row {
  std::uint32_t instance;
  std::uint32_t node;
};

// A way to another node, with what the manifest lets us expect of it. Those to one node are
// together, cheapest first.
struct route_row {
  std::uint32_t id;
  std::uint32_t node;
  hop first;
  std::uint32_t mtu;
  std::uint32_t round_trip_micros;
  std::uint32_t least_round_trip_micros;
  std::uint32_t frame_micros;  // For a full frame on the slowest link.
  std::uint32_t key;           // What this node shares with that one.
  std::uint32_t terms;         // Of their sessions, as a frame's flags.
};

// A route that passes through this node.
struct forward_row {
  std::uint32_t route;
  hop to_server;
  hop to_client;
};

// A board's link, other than its console.
// docs/internals/formats.md says what each kind's settings are.
struct link_row {
  std::uint32_t id;
  std::uint32_t mtu;
  std::uint32_t first_setting;  // An index.
  std::uint32_t setting_count;
};

// One of the regions of a board's MPU that are a group's for good, as in RBAR and RASR. A group's
// are together.
struct region_row {
  std::uint32_t group;
  std::uint32_t base;
  std::uint32_t attributes;
};

template <class Row>
const Row* find_row(std::span<const Row> rows, std::uint32_t Row::* key, std::uint32_t value) {
  for (const Row& row : rows) {
    if (row.*key == value) return &row;
  }
  return nullptr;
}

struct table {
  static constexpr std::uint32_t current_format = 1;

  std::uint32_t format;
  std::uint32_t node;
  std::array<std::uint8_t, 32> identity;
  std::uint32_t memory;  // The kernel's own RAM, in bytes.
  std::uint32_t message_limit;
  std::uint32_t call_limit;    // Open calls for each group.
  std::uint32_t call_budget;   // Bytes of the kernel's memory that one group's calls may hold.
  std::uint32_t console_link;  // The serial link that shares a board's UART with its owner, or 0.
  std::uint32_t terms;         // Of the sessions that it serves, as a frame's flags.

  extent group_rows, local_rows, grant_rows, remote_rows, route_rows, forward_rows;
  extent link_rows, link_settings, region_rows, fact_rows;
  extent sleep_rows;  // One at most. sleep/rows.hpp reads it.
  extent key_rows;

  std::span<const group_row> groups() const { return rows<group_row>(group_rows); }
  std::span<const local_row> locals() const { return rows<local_row>(local_rows); }
  std::span<const grant_row> grants() const { return rows<grant_row>(grant_rows); }
  std::span<const remote_row> remotes() const { return rows<remote_row>(remote_rows); }
  std::span<const route_row> routes() const { return rows<route_row>(route_rows); }
  std::span<const forward_row> forwards() const { return rows<forward_row>(forward_rows); }
  std::span<const region_row> regions() const { return rows<region_row>(region_rows); }
  std::span<const link_row> links() const { return rows<link_row>(link_rows); }
  std::span<const std::uint32_t> settings_of(const link_row& row) const {
    return rows<std::uint32_t>(link_settings).subspan(row.first_setting, row.setting_count);
  }
  std::span<const fact_row> facts() const { return rows<fact_row>(fact_rows); }
  std::span<const crypto::digest> keys() const { return rows<crypto::digest>(key_rows); }
  const crypto::digest& node_root() const { return keys()[0]; }
  const void* end() const { return keys().data() + keys().size(); }

  // The client's own if it has one. Null if nothing in the group is wired to that instance.
  const grant_row* grant_for(std::uint32_t group, std::uint32_t client,
                             std::uint32_t instance) const {
    const grant_row* found = nullptr;
    for (const grant_row& grant : grants()) {
      if (grant.group != group || grant.instance != instance) continue;
      if (found == nullptr || grant.client == client) found = &grant;
    }
    return found;
  }

  bool has_place_for(std::uint32_t instance) const {
    const auto is_it = [&](const auto& row) { return row.instance == instance; };
    return std::ranges::any_of(locals(), is_it) || std::ranges::any_of(remotes(), is_it);
  }

  // Whether the kernel must see a call's arguments to allow it.
  bool is_narrowed(std::uint32_t group, std::uint32_t instance) const {
    return std::ranges::any_of(grants(), [&](const grant_row& each) {
      return each.group == group && each.instance == instance && each.frames.count != 0;
    });
  }

  // The instance, if a group's call to it may leave its arguments where the kernel does not see
  // them: in a lane, or lent. Null if it is in no group, the wire is narrowed, or it is moving, and
  // so is in both lists while wires lead to its other place.
  const local_row* shortcut_to(std::uint32_t group, std::uint32_t instance) const {
    const local_row* local = find_row(locals(), &local_row::instance, instance);
    const bool is_direct = local != nullptr && local->group < groups().size() &&
                           find_row(remotes(), &remote_row::instance, instance) == nullptr &&
                           !is_narrowed(group, instance);
    return is_direct ? local : nullptr;
  }

  template <class Row>
  std::span<const Row> rows(extent where) const {
    const auto* start = reinterpret_cast<const std::uint8_t*>(this) + where.offset;
    return {reinterpret_cast<const Row*>(start), where.count};
  }
};

// Takes the routes that lead to the same node as the first off the front of `rest`.
inline std::span<const route_row> take_routes_to_one(std::span<const route_row>& rest) {
  std::size_t count = 1;
  while (count < rest.size() && rest[count].node == rest[0].node) ++count;
  return std::exchange(rest, rest.subspan(count)).first(count);
}

}  // namespace ae::kernel

#endif
