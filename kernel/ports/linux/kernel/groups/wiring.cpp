#include "ports/linux/kernel/groups/wiring.hpp"

#include <algorithm>

namespace ae::linux_port {
namespace {

// The index of the group that a lane for that wire would lead to. Past the last if it can have
// none.
std::uint32_t server_of(const kernel::table& plan, const kernel::grant_row& grant) {
  const auto* local = find_row(plan.locals(), &kernel::local_row::instance, grant.instance);
  // An instance that is moving is in both lists, and wires lead to its other place.
  const auto* remote = find_row(plan.remotes(), &kernel::remote_row::instance, grant.instance);
  // A lane would let a call pass the kernel by, and it is the kernel that checks limits.
  const bool is_direct =
      local != nullptr && remote == nullptr && !plan.is_narrowed(grant.group, grant.instance);
  return is_direct ? local->group : UINT32_MAX;
}

}  // namespace

std::vector<wiring> wirings_of(const kernel::table& plan) {
  const std::span groups = plan.groups();
  std::vector<wiring> all;
  for (const kernel::grant_row& grant : plan.grants()) {
    const std::uint32_t server = server_of(plan, grant);
    if (server >= groups.size() || grant.group >= groups.size()) continue;
    const wiring ends{.client = groups[grant.group].id, .server = groups[server].id, .instances{}};
    auto found = std::ranges::find_if(all, [&](const wiring& each) {
      return each.client == ends.client && each.server == ends.server;
    });
    if (found == all.end()) found = all.insert(found, ends);
    std::vector<std::uint32_t>& instances = found->instances;
    const auto place = std::ranges::lower_bound(instances, grant.instance);
    if (place == instances.end() || *place != grant.instance)
      instances.insert(place, grant.instance);
  }
  return all;
}

}  // namespace ae::linux_port
