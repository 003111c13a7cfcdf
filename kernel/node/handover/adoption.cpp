#include "node/handover/adoption.hpp"

#include <algorithm>

#include "node/handover/handover.hpp"
#include "node/handover/peers.hpp"
#include "node/handover/table_check.hpp"
#include "node/node.hpp"

namespace ae::kernel {
namespace {

// A call can end in a part of the poll that comes after ours.
constexpr micros settling_interval = 10 * millisecond;

table& table_in(bytes& copy) { return *reinterpret_cast<table*>(copy.span().data()); }

// What lasts from one adoption to the next.
struct adopted_state {
  adopting_port& machine;
  peers clients;
  bytes table_in_use = {};  // Empty while that is the one that the node booted with.
  // An import or a service of the kernel's may yet answer a group that has gone, so its record is
  // never freed. It serves the next new group, and its tickets count on.
  owning_list<group_host> spare_groups = {};
  bool is_adopting = false;
};

// The groups that change finish their work, under the old table. Then all switches in one step, and
// the node waits for its calls to the places that instances have left.
class adoption final : public handover {
 public:
  adoption(node& owner, adopted_state& state, bytes next)
      : handover(owner),
        state_(state),
        other_table_(std::move(next)),
        next_(table_in(other_table_)),
        identity_(next_.identity),
        kept_from_(new std::uint32_t[next_.groups().size()]) {
    for (std::uint32_t index = 0; index < next_.groups().size(); ++index) {
      kept_from_[index] = find_kept(index);
    }
  }

  bool holds(call& incoming) override {
    if (has_switched()) return false;
    const local_row* local =
        find_row(owner().plan().locals(), &local_row::instance, incoming.server);
    const bool is_to_leaver = local != nullptr && local->group < local_row::in_kernel &&
                              !std::ranges::count(kept_from(), local->group);
    // One that would have nowhere to go afterwards is better served now.
    const bool stays = find_row(next_.locals(), &local_row::instance, incoming.server) != nullptr;
    const bool can_follow = incoming.client != 0 && next_.has_place_for(incoming.server);
    return is_to_leaver && (stays || can_follow) && hold(incoming);
  }

  micros poll() override {
    if (!has_switched()) {
      micros next = expire_held();
      if (!have_groups_finished(next) && !is_past_limit()) return next;
      switch_over();
      // The new groups start in the next poll, before the node says that it has them.
      return 0;
    }
    if (!state_.clients.settle() && now() < settled_by_) return now() + settling_interval;
    complete();
    return 0;
  }

 private:
  std::span<const std::uint32_t> kept_from() const {
    return {kept_from_.get(), next_.groups().size()};
  }
  bool has_switched() const { return settled_by_ != never; }
  bool is_leaving(const group_host& group) const override {
    return std::ranges::count(kept_from(), group.index()) == 0;
  }

  std::uint32_t find_kept(std::uint32_t index) {
    const std::span<const group_row> running = owner().plan().groups();
    const group_row& row = next_.groups()[index];
    const group_row* same = find_row(running, &group_row::id, row.id);
    if (same == nullptr || !has_same_settings(*same, row)) return adopting_port::not_kept;
    const auto before = static_cast<std::uint32_t>(same - running.data());
    return state_.machine.has_same_code(before, index) ? before : adopting_port::not_kept;
  }

  void switch_over() {
    settled_by_ = now() + drain_limit;
    stop_leaving_groups();
    // The node goes on announcing the identity that it had, until all is done.
    const table& earlier = owner().plan();
    next_.identity = earlier.identity;
    owner().use(next_);
    std::swap(state_.table_in_use, other_table_);
    state_.machine.switch_to(next_, kept_from());
    renumber_groups();
    adopt_facts(*owner().fact_keeper());
    state_.clients.adopt();
    owner().owner().report_switch(identity_);
    for (held_call& each : held()) send_on(extract(each)->waiting);
  }

  void stop_leaving_groups() {
    owning_list<held_call> untouched;
    for (group_host& group : owner().groups()) {
      while (std::optional<call> waiting =
                 is_leaving(group) ? group.take_untouched() : std::nullopt) {
        held_call* kept = untouched.try_add();
        if (kept == nullptr) waiting->back.finish(error::busy);
        if (kept != nullptr) kept->waiting = std::move(*waiting);
      }
    }
    while (!untouched.empty()) held().push_front(untouched.back());

    for (group_host& group : owner().groups()) {
      if (!is_leaving(group)) continue;
      for (held_call& each : held()) {
        if (group.has_made(each.waiting)) extract(each);
      }
      group.retire();
      state_.spare_groups.push_back(group);
    }
  }

  // Groups take their turns in the order of the table.
  void renumber_groups() {
    list<group_host> ordered;
    for (std::uint32_t index = 0; index < kept_from().size(); ++index) {
      group_host* group = owner().groups().find(
          [&](const group_host& each) { return each.index() == kept_from_[index]; });
      if (group == nullptr) {
        list<group_host>& spare = state_.spare_groups;
        group = spare.empty() ? new group_host(owner(), index) : &spare.front();
      }
      group->renumber(index);
      ordered.push_back(*group);
    }
    for (group_host& group : ordered) owner().groups().push_back(group);
  }

  // A call from this node goes where its wire now leads.
  void send_on(call& waiting) {
    const bool is_remote =
        find_row(next_.remotes(), &remote_row::instance, waiting.server) != nullptr;
    const std::uint32_t client = is_remote ? client_of(waiting) : 0;
    if (client == 0) return owner().deliver(std::move(waiting));
    const entry_head request{.client = client,
                             .server = waiting.server,
                             .procedure = waiting.procedure,
                             .traced = waiting.traced};
    owner().route_as(request, std::move(waiting));
  }

  // A group's queue keeps no client, but a group has the rights of all its instances.
  std::uint32_t client_of(const call& waiting) {
    if (waiting.client != 0) return waiting.client;
    const group_host* group =
        owner().groups().find([&](const group_host& each) { return each.has_made(waiting); });
    const grant_row* grant =
        group != nullptr ? next_.grant_for(group->index(), 0, waiting.server) : nullptr;
    return grant != nullptr ? grant->client : 0;
  }

  void complete() {
    state_.clients.drop_departed();
    state_.is_adopting = false;
    next_.identity = identity_;
    owner().owner().announce(0);
    owner().hand_over(nullptr);  // Which destroys this, and the earlier table.
  }

  adopted_state& state_;
  bytes other_table_;  // The next until the switch, and then the earlier one.
  table& next_;
  decltype(table::identity) identity_;
  std::unique_ptr<std::uint32_t[]> kept_from_;
  micros settled_by_ = never;
};

class table_adopter final : public adopter {
 public:
  table_adopter(node& owner, adopting_port& machine)
      : node_(owner), state_{.machine = machine, .clients = peers(owner)} {}

  adoption_verdict begin(byte_view next_table) override {
    if (node_.current_handover() != nullptr || node_.is_ending()) return adoption_verdict::busy;
    if (next_table.size() < sizeof(table)) return adoption_verdict::malformed;
    std::optional<bytes> copy = bytes::copy(next_table);
    if (!copy) return adoption_verdict::no_memory;
    if (!is_sound(table_in(*copy), copy->size())) return adoption_verdict::malformed;
    if (!can_run(table_in(*copy))) return adoption_verdict::needs_restart;
    node_.hand_over(std::make_unique<adoption>(node_, state_, std::move(*copy)));
    state_.is_adopting = true;
    return adoption_verdict::begun;
  }

  bool is_adopting() const override { return state_.is_adopting; }

 private:
  bool can_run(const table& next) const {
    const table& running = node_.plan();
    const auto has_server = [&](const local_row& row) {
      if (row.group == local_row::imported) return node_.has_outside_world();
      return row.group != local_row::in_kernel || node_.parts().make_services != nullptr;
    };
    return next.node == running.node && next.memory == running.memory &&
           crypto::equal(next.node_root(), running.node_root()) &&
           std::ranges::all_of(next.locals(), has_server);
  }

  node& node_;
  adopted_state state_;
};

}  // namespace

std::unique_ptr<adopter> make_adopter(node& owner, adopting_port& machine) {
  return std::make_unique<table_adopter>(owner, machine);
}

}  // namespace ae::kernel
