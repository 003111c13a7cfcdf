#ifndef AE_NODE_NODE_HPP
#define AE_NODE_NODE_HPP

#include <cstdint>
#include <memory>

#include "base/list.hpp"
#include "node/call.hpp"
#include "node/groups/group_host.hpp"
#include "node/handover/handover.hpp"
#include "node/network.hpp"
#include "node/owner/channel.hpp"
#include "node/parts.hpp"
#include "node/port.hpp"
#include "node/table.hpp"

namespace ae::kernel {

// The kernel of one node. Its port feeds it input, and polls it after any and when it asks.
class node {
 public:
  // Announces itself to its owner. Groups start in the first `poll`.
  node(port& machine, const table& plan, const optional_parts& parts);

  // Gives each group that has work one turn. Returns when to poll again, which may be the past.
  micros poll();
  frame_verdict receive_frame(hop from, byte_view frame);
  // Decrypts it in place.
  void receive_owner(std::span<std::uint8_t> packet) { owner_.receive(packet); }
  // A node whose table has imports needs this before its first `poll`.
  void connect(outside_world& outside) { outside_ = &outside; }

  // The rest is for the node's own parts.

  // Passes a group's call to its server, wherever that is, to be checked there.
  void route(const entry_head& request, const grant_row& grant, call&& outgoing);
  // The same for a call that the owner makes in the name of one of this node's instances.
  void route_as(const entry_head& request, call&& outgoing);
  // The same for a call from outside the cluster, which brings its own credentials.
  void route_guest(call outgoing);
  // Passes a call that is allowed to a server on this node.
  void deliver(call&& incoming);
  // Frees what a caller that has crashed left waiting. A procedure that has begun runs on.
  void abandon(const caller& dead);
  // The owner has heard of a boot of another node.
  void note_boot(std::uint32_t other, std::uint32_t epoch) {
    if (network_) network_->note_boot(other, epoch);
  }
  // The way from a group to an instance.
  call_kind kind_of(std::uint32_t group, std::uint32_t server) const;

  list<group_host>& groups() { return groups_; }
  port& machine() { return machine_; }
  const table& plan() const { return *plan_; }
  const optional_parts& parts() const { return parts_; }
  // Null in a node with no links.
  network* overlay() { return network_.get(); }
  access::facts* facts() { return facts_.get(); }
  owner_channel& owner() { return owner_; }
  // Tells this boot from all others. Never 0.
  std::uint32_t epoch() const { return epoch_; }
  // Whether it is about to reboot.
  bool is_ending() const { return is_ending_; }
  void note_ending() { is_ending_ = true; }
  micros since_last_life() { return machine_.now() - started_at_ + port::least_downtime; }

  // For a handover, of which there is one at a time.
  handover* current_handover() { return handover_.get(); }
  void hand_over(std::unique_ptr<handover> begun) { handover_ = std::move(begun); }
  void use(const table& next) { plan_ = &next; }
  fact_source* fact_keeper() { return facts_.get(); }
  bool has_outside_world() const { return outside_ != nullptr; }

 private:
  port& machine_;
  const table* plan_;
  const optional_parts& parts_;
  micros started_at_;
  std::uint32_t epoch_;
  bool is_ending_ = false;
  owner_channel owner_;
  owning_list<group_host> groups_;
  std::unique_ptr<network> network_;
  std::unique_ptr<fact_source> facts_;
  std::unique_ptr<kernel_services> services_;
  std::unique_ptr<handover> handover_;
  outside_world* outside_ = nullptr;
};

}  // namespace ae::kernel

#endif
