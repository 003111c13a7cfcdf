// The part of `node` that finds a call its way.

#include "node/node.hpp"

namespace ae::kernel {

void node::route(const entry_head& request, const grant_row& grant, call&& outgoing) {
  const remote_row* remote = find_row(plan_->remotes(), &remote_row::instance, outgoing.server);
  const bool is_remote = remote != nullptr && network_;
  outgoing.client = request.client;
  owner_.report_call(is_remote ? call_kind::network : call_kind::ipc, request);
  owner_.report_payload(owner_report::arguments, request, outgoing.arguments.view());
  if (is_remote) return network_->begin(remote->node, &grant, std::move(outgoing));
  if (grant.frames.count != 0) return parts_.deliver_narrowed(*this, grant, std::move(outgoing));
  deliver(std::move(outgoing));
}

void node::route_as(const entry_head& request, call&& outgoing) {
  const local_row* local = find_row(plan_->locals(), &local_row::instance, request.client);
  // The owner has wires of its own, to boards' updaters. Like an import, it is in no group.
  const std::uint32_t group = local != nullptr ? local->group : local_row::imported;
  if (kind_of(group, outgoing.server) == call_kind::direct) return deliver(std::move(outgoing));
  const grant_row* grant = plan_->grant_for(group, request.client, request.server);
  if (grant == nullptr) return outgoing.back.finish(error::denied);
  route(request, *grant, std::move(outgoing));
}

void node::route_guest(call outgoing) {
  const remote_row* remote = find_row(plan_->remotes(), &remote_row::instance, outgoing.server);
  if (remote != nullptr) return network_->begin(remote->node, nullptr, std::move(outgoing));
  deliver_with_credentials(*this, std::move(outgoing), plan_->node, true);
}

void node::deliver(call&& incoming) {
  if (handover_ && handover_->holds(incoming)) return;
  const local_row* local = find_row(plan_->locals(), &local_row::instance, incoming.server);
  // The caller was built from another plan.
  if (local == nullptr) return incoming.back.finish(error::incompatible);
  if (local->group == local_row::imported) return outside_->begin(std::move(incoming));
  if (local->group == local_row::in_kernel) return services_->begin(std::move(incoming));
  groups_.find([&](const group_host& group) { return group.index() == local->group; })
      ->begin(std::move(incoming));
}

call_kind node::kind_of(std::uint32_t group, std::uint32_t server) const {
  const local_row* local = find_row(plan_->locals(), &local_row::instance, server);
  if (local == nullptr) return call_kind::network;
  return local->group == group ? call_kind::direct : call_kind::ipc;
}

}  // namespace ae::kernel
