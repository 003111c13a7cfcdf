// The overlay's client, server and forwarder. Random bytes would seldom pass the first check, so
// most frames are the node's own: lost, repeated, reordered or changed on the way. Some that are
// changed get a sound tag, as from a node that has the key and breaks the rules.

#include <bit>

#include "node/overlay/frame.hpp"
#include "test/fuzz/rig.hpp"

namespace fuzz {
namespace {

void tag_again(const rig& test, byte_list& frame) {
  ae::byte_view body = frame;
  const auto sealed = ae::take<kernel::sealed_head>(body);
  if (!sealed) return;
  const kernel::frame_head& head = sealed->head;
  const std::array<ae::crypto::digest, 2> secrets{test.plan.keys[2]};
  const ae::crypto::digest key =
      ae::crypto::hkdf(ae::bytes_of(test.machine.shares), ae::bytes_of(secrets), {});
  const std::array<std::uint32_t, 3> nonce{head.is_for_server() ? 0U : 1U, head.counter, 0};
  const ae::crypto::seal_tag tag = ae::crypto::seal(key, std::bit_cast<ae::crypto::nonce>(nonce),
                                                    {.clear = {ae::bytes_of(head), body}});
  std::ranges::copy(tag, frame.begin() + sizeof head);
}

void deliver_any(rig& test, input& in) {
  std::deque<byte_list>& sent = test.machine.sent;
  if (sent.empty()) return;
  byte_list frame = sent[sent.size() - 1 - (up_to(in, 31) % sent.size())];
  if (in.ConsumeBool()) damage(frame, in);
  if (in.ConsumeBool()) tag_again(test, frame);
  test.node.receive_frame({}, frame);
}

void deliver_in_order(rig& test, std::uint32_t count) {
  for (; count > 0 && !test.machine.sent.empty(); --count) {
    test.node.receive_frame({}, test.machine.take_oldest().second);
  }
}

void crash_client(rig& test) {
  test.machine.client_turn = [] { return false; };
  test.node.poll();
  test.machine.client_turn = nullptr;
}

}  // namespace

void frames(input& in) {
  rig test;
  const std::array<std::function<void()>, 9> steps = {
      [&] { deliver_in_order(test, up_to(in, 31)); },
      [&] { deliver_any(test, in); },
      [&] { test.call_far(in); },
      [&] { test.machine.groups[server].answer(up_to(in, message_limit)); },
      [&] { test.machine.clock += ae::millisecond << up_to(in, 16); },
      [&] { test.machine.lose_all(); },
      [&] { test.node.receive_frame({}, some_bytes(in, 100)); },
      [&] {
        byte_list packet = some_bytes(in, 100);
        test.node.receive_owner(packet);
      },
      [&] { crash_client(test); },
  };
  while (in.remaining_bytes() > 0) {
    steps[up_to(in, steps.size() - 1)]();
    test.node.poll();
  }
  test.require_health();
}

}  // namespace fuzz
