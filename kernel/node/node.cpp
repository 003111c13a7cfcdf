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

void node::abandon(const caller& dead) {
  for (group_host& group : groups_) group.abandon(dead);
  if (network_) network_->abandon(dead);
}

}  // namespace ae::kernel
