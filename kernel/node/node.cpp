#include "node/node.hpp"

#include <algorithm>

namespace ae::kernel {

node::node(port& machine, const table& plan, const optional_parts& parts)
    : machine_(machine),
      plan_(&plan),
      parts_(parts),
      started_at_(machine.now()),
      epoch_(std::max<std::uint32_t>(machine.random(), 1)),
      owner_(*this) {
  for (std::uint32_t index = 0; index < plan.groups().size(); ++index) {
    groups_.push_back(*new group_host(*this, index));
  }
  if (parts.make_network != nullptr) network_ = parts.make_network(*this);
  if (parts.make_facts != nullptr) facts_ = parts.make_facts(*this);
  if (parts.make_services != nullptr) services_ = parts.make_services(*this);
  owner_.announce(0);
}

micros node::poll() {
  micros next = facts_ ? facts_->poll() : never;
  for (group_host& group : groups_) {
    group.poll();
    if (is_ending_) return never;
  }
  // Asked last, as any group's turn and the overlay's timers may all leave work for a group.
  if (handover_) next = std::min(next, handover_->poll());
  if (services_) next = std::min(next, services_->poll());
  if (network_) next = std::min(next, network_->poll());
  for (const group_host& group : groups_) next = std::min(next, group.next_due());
  return next;
}

frame_verdict node::receive_frame(hop from, byte_view frame) {
  return network_ ? network_->receive(from, frame) : frame_verdict::unknown_route;
}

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

void node::abandon(const caller& dead) {
  for (group_host& group : groups_) group.abandon(dead);
  if (network_) network_->abandon(dead);
}

call_kind node::kind_of(std::uint32_t group, std::uint32_t server) const {
  const local_row* local = find_row(plan_->locals(), &local_row::instance, server);
  if (local == nullptr) return call_kind::network;
  return local->group == group ? call_kind::direct : call_kind::ipc;
}

}  // namespace ae::kernel
