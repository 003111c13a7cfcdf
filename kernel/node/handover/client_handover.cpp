// What an adoption needs of a node's calls to another. No other part of a kernel calls these.

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/client.hpp"

namespace ae::kernel {
namespace {

class deaf_caller final : public caller {
  void finish(std::uint32_t /*ticket*/, status /*outcome*/, bytes /*result*/) override {}
};

request_trailer trailer_of(const bytes& request) {
  byte_view tail = request.view().last(sizeof(request_trailer));
  return take<request_trailer>(tail).value_or(request_trailer{});
}

}  // namespace

bool route_set::adopt(std::span<const route_row> routes) {
  const route_row* same = find_row(routes, &route_row::id, active().id);
  const bool is_changed = same == nullptr || same->mtu != active().mtu;
  routes_ = routes;
  active_ = same != nullptr ? static_cast<std::uint32_t>(same - routes.data()) : 0;
  if (same == nullptr) {
    round_trip_ = active().round_trip_micros;
    suspect_from_ = never;
  }
  for (const route_row& route : routes) {
    least_round_trip_ = std::min<micros>(least_round_trip_, route.least_round_trip_micros);
  }
  return is_changed;
}

bool client_channel::adopt(const route_row& route) {
  const crypto::digest& key = node_.plan().keys()[route.key];
  const bool is_changed = hello_.flags != route.terms || !crypto::equal(key, *pair_key_);
  pair_key_ = &key;
  if (!is_changed) return false;
  hello_.flags = static_cast<std::uint8_t>(route.terms);
  hello_.session = 0;
  retire();
  return true;
}

void overlay_client::adopt(std::span<const route_row> routes) {
  const bool has_new_route = routes_.adopt(routes);
  const bool needs_session = channel_.adopt(routes[0]);
  if (!has_new_route && !needs_session) return;
  next_hello_at_ = 0;
  for (exchange& each : open_) resume(each);
  start_queued();
}

// Once its reply has begun to come, a call has no more need of its instance.
bool overlay_client::is_astray(const exchange& open) const {
  if (open.at == stage::receiving) return false;
  const remote_row* remote =
      find_row(node_.plan().remotes(), &remote_row::instance, trailer_of(open.request).instance);
  return remote == nullptr || remote->node != server_node();
}

bool overlay_client::has_stray_calls() {
  const auto strays = [&](const exchange& each) { return is_astray(each); };
  return open_.find(strays) != nullptr || queued_.find(strays) != nullptr;
}

void overlay_client::take_back(exchange& unrun) {
  const request_trailer trailer = trailer_of(unrun.request);
  if (!node_.plan().has_place_for(trailer.instance)) return;
  unrun.request.shrink(unrun.request.size() - sizeof trailer);
  call again{.server = trailer.instance,
             .procedure = trailer.procedure,
             .traced = trailer.traced,
             .deadline = unrun.deadline,
             .arguments = std::move(unrun.request),
             .back = unrun.back,
             .attached = trailer.attached};
  // Ending the exchange must not end its call.
  deaf_caller nobody;
  unrun.back = {&nobody};
  finish(unrun, {});
  // Its credentials name its instance and this node, and so are good wherever that now is.
  node_.route_guest(std::move(again));
}

void overlay_client::redirect_stray_calls() {
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) {
      if ((each.server_epoch == 0 || is_untaken(each)) && is_astray(each)) take_back(each);
    }
  }
  start_queued();
}

void overlay_client::give_up() {
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) finish(each, error::crashed);
  }
}

}  // namespace ae::kernel
