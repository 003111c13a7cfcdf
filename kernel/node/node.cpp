#include "node/node.hpp"

#include <algorithm>

namespace ae::kernel {

node::node(port& machine, const table& plan, network_factory make_network)
    : machine_(machine),
      plan_(plan),
      started_at_(machine.now()),
      epoch_(std::max<std::uint32_t>(machine.random(), 1)),
      last_trace_(machine.random()),
      owner_(*this) {
  for (std::uint32_t index = 0; index < plan.groups().size(); ++index) {
    groups_.push_back(*new group_host(*this, index));
  }
  if (make_network != nullptr) network_ = make_network(*this);
  owner_.announce(0);
}

micros node::poll() {
  for (group_host& group : groups_) group.poll();
  // Asked last, as any group's turn and the overlay's timers may all leave work for a group.
  micros next = network_ ? network_->poll() : never;
  for (const group_host& group : groups_) next = std::min(next, group.next_due());
  return next;
}

void node::receive_frame(hop from, byte_view frame) {
  if (network_) network_->receive(from, frame);
}

void node::route(std::uint32_t client, call outgoing) {
  const remote_row* remote = find_row(plan_.remotes(), &remote_row::instance, outgoing.server);
  const bool is_remote = remote != nullptr && network_;
  owner_.report_call(is_remote ? call_kind::network : call_kind::ipc, client, outgoing.server,
                     outgoing.procedure);
  if (outgoing.trace == 0) outgoing.trace = ++last_trace_;
  if (is_remote) return network_->begin(remote->route, std::move(outgoing));
  deliver(std::move(outgoing));
}

void node::deliver(call incoming) {
  const local_row* local = find_row(plan_.locals(), &local_row::instance, incoming.server);
  // The caller was built from another plan.
  if (local == nullptr) return incoming.back.finish(error::incompatible);
  if (incoming.trace == 0) incoming.trace = ++last_trace_;
  groups_.find([&](const group_host& group) { return group.index() == local->group; })
      ->begin(std::move(incoming));
}

}  // namespace ae::kernel
