#include "node/handover/peers.hpp"

#include "node/node.hpp"

namespace ae::kernel {

peers::peers(node& owner) : node_(owner), clients_(*owner.overlay()->clients()) {}

void peers::adopt() {
  for (std::span<const route_row> rest = node_.plan().routes(); !rest.empty();) {
    const std::span<const route_row> routes = take_routes_to_one(rest);
    overlay_client* known = clients_.find(
        [&](const overlay_client& each) { return each.server_node() == routes[0].node; });
    known != nullptr ? known->adopt(routes) : add(routes);
  }
}

void peers::add(std::span<const route_row> routes) {
  auto* client = new overlay_client(node_, routes);
  clients_.push_back(*client);
  former_peer* before =
      former_.find([&](const former_peer& each) { return each.node == routes[0].node; });
  if (before != nullptr) client->count_calls_from(extract(*before)->last_call);
}

bool peers::is_departed(const overlay_client& client) const {
  return find_row(node_.plan().routes(), &route_row::node, client.server_node()) == nullptr;
}

bool peers::settle() {
  bool is_settled = true;
  for (overlay_client& client : clients_) {
    client.redirect_stray_calls();
    if (is_departed(client) ? client.has_calls() : client.has_stray_calls()) is_settled = false;
  }
  return is_settled;
}

void peers::drop_departed() {
  for (overlay_client& client : clients_) {
    if (!is_departed(client)) continue;
    client.give_up();
    auto* former = new former_peer();
    former->node = client.server_node();
    former->last_call = client.last_call();
    former_.push_back(*former);
    extract(client);
  }
}

}  // namespace ae::kernel
