#include "ports/linux/kernel/groups/wiring.hpp"

#include <algorithm>

namespace ae::linux_port {

std::vector<wiring> wirings_of(const kernel::table& plan) {
  const std::span groups = plan.groups();
  std::vector<wiring> all;
  for (const kernel::grant_row& grant : plan.grants()) {
    const kernel::local_row* server = plan.shortcut_to(grant.group, grant.instance);
    if (server == nullptr || grant.group >= groups.size()) continue;
    const wiring ends{
        .client = groups[grant.group].id, .server = groups[server->group].id, .instances{}};
    auto found = std::ranges::find_if(all, [&](const wiring& each) {
      return each.client == ends.client && each.server == ends.server;
    });
    if (found == all.end()) found = all.insert(found, ends);
    std::vector<std::uint32_t>& instances = found->instances;
    const auto place = std::ranges::lower_bound(instances, grant.instance);
    if (place == instances.end() || *place != grant.instance) {
      instances.insert(place, grant.instance);
    }
  }
  return all;
}

}  // namespace ae::linux_port
