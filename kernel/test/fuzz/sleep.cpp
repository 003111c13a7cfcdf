// A node that sleeps, is its own holder and calls itself, so that its own check-ins, notices and
// stamps are valid input to it. Some that are changed get a sound tag.

#include "node/sleep/sleep_overlay.hpp"
#include "test/fuzz/rig.hpp"

namespace fuzz {
namespace {

namespace sleeping = kernel::sleeping;

// The node is the holder of the frames that come by `to_holder`, and the sleeper of the others.
constexpr kernel::hop to_holder{.link = 1, .neighbour = 1};
constexpr kernel::hop to_sleeper{.link = 2, .neighbour = 1};
constexpr std::uint32_t last_hop = 9;

struct sleeper_table : two_group_table {
  std::array<sleeping::sleep_plan::row, 1> sleep{{{.every_ms = 1000, .awake_ms = 50}}};
  std::array<sleeping::holder_row, 1> holders{{{last_hop, to_holder, 3, 1000}}};
  std::array<sleeping::sleeper_row, 1> sleepers{
      {{last_hop, 1, to_sleeper, 1000, 150, 1000, 500, {}, {}}}};
  std::array<sleeping::held_route_row, 2> held{
      {{1, last_hop, 1, to_sleeper}, {2, last_hop, 1, {sleeping::inner_link, 1}}}};
  std::array<sleeping::called_route_row, 2> called{{{1, 3}, {2, 3}}};
  std::array<ae::crypto::digest, 4> all_keys{keys[0], keys[1], keys[2]};

  sleeper_table() {
    head.key_rows = extent_in(all_keys);
    all_keys[3] = sleeping::holder_key(head, 1);
    routes[0].first = to_holder;
    routes[1].first = {sleeping::inner_link, 1};
    sleep[0].holders = extent_in(holders);
    sleep[0].sleepers = extent_in(sleepers);
    sleep[0].held_routes = extent_in(held);
    sleep[0].called = extent_in(called);
    head.sleep_rows = extent_in(sleep);
  }

  kernel::extent extent_in(const auto& rows) const { return ae::test::extent_in(*this, rows); }
};

using sleeper_rig = rig_of<sleeper_table, kernel::with_sleep<kernel::make_overlay>>;

void deliver(sleeper_rig& test, const byte_list& frame, bool is_for_holder) {
  kernel::extent& held = test.plan.sleep[0].held_routes;
  const kernel::extent whole = held;
  if (!is_for_holder) held.count = 0;
  test.node.receive_frame(to_holder, frame);
  held = whole;
}

void tag_as_holder(const sleeper_rig& test, byte_list& frame) {
  ae::byte_view body = frame;
  const auto sealed = ae::take<kernel::sealed_head>(body);
  if (!sealed) return;
  std::ranges::copy(kernel::greeting_tag(test.plan.all_keys[3], sealed->head, body),
                    frame.begin() + sizeof sealed->head);
}

void deliver_any(sleeper_rig& test, input& in) {
  const std::deque<byte_list>& sent = test.machine.sent;
  if (sent.empty()) return;
  byte_list frame = sent[sent.size() - 1 - (up_to(in, 31) % sent.size())];
  if (in.ConsumeBool()) damage(frame, in);
  if (in.ConsumeBool()) tag_as_holder(test, frame);
  deliver(test, frame, in.ConsumeBool());
}

void deliver_in_order(sleeper_rig& test, std::uint32_t count) {
  for (fuzzed_machine& machine = test.machine; count > 0 && !machine.sent.empty(); --count) {
    const auto [link, frame] = machine.take_oldest();
    deliver(test, frame, link == to_holder.link);
    machine.clock += ae::millisecond;
    test.node.poll();
  }
}

}  // namespace

void sleepers(input& in) {
  sleeper_rig test;
  const std::array<std::function<void()>, 8> steps = {
      [&] { deliver_in_order(test, up_to(in, 31)); },
      [&] { deliver_any(test, in); },
      [&] { test.call_far(in); },
      [&] { test.machine.groups[server].answer(up_to(in, message_limit)); },
      [&] { test.machine.clock += ae::millisecond << up_to(in, 16); },
      [&] { test.machine.clock += ae::second - (test.machine.clock % ae::second); },
      [&] { test.machine.lose_all(); },
      [&] { deliver(test, some_bytes(in, 100), in.ConsumeBool()); },
  };
  while (in.remaining_bytes() > 0) {
    steps[up_to(in, steps.size() - 1)]();
    test.node.poll();
  }
  test.require_health();
}

}  // namespace fuzz
