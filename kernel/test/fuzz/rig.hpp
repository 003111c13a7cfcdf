// A node with two groups, a `client` and a `server`, on a machine that a fuzzer drives. Its routes
// lead back to itself, so its own frames are valid input to it.

#ifndef AE_TEST_FUZZ_RIG_HPP
#define AE_TEST_FUZZ_RIG_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "node/node.hpp"
#include "test/fuzz/target.hpp"
#include "test/support/owner_end.hpp"

namespace fuzz {

namespace kernel = ae::kernel;

// Instances. All but the first are the server's, and the client is wired to `near` and `far`.
enum instance : std::uint32_t { in_client = 1, near, far, forbidden };
enum group : std::uint32_t { client, server };

inline constexpr std::uint32_t message_limit = 1000;
// So that a frame can be changed and tagged again without decrypting it.
inline constexpr std::uint8_t terms = kernel::frame_head::in_clear;

struct two_group_table {
  kernel::table head{};
  std::array<kernel::group_row, 2> groups{};
  std::array<kernel::local_row, 4> locals{
      {{in_client, client}, {near, server}, {far, server}, {forbidden, server}}};
  std::array<kernel::grant_row, 2> grants{{{client, near}, {client, far}}};
  std::array<kernel::remote_row, 1> remotes{{{far, 1}}};
  std::array<kernel::route_row, 2> routes{};
  std::array<kernel::forward_row, 1> forwards{{{3, {}, {}}}};
  // The root of the node and of every instance, the token for `far`, and the key to itself.
  std::array<ae::crypto::digest, 3> keys{};
  std::array<std::uint8_t, 2> token = ae::test::plain_grant;

  two_group_table() {
    head.node = 1;
    head.memory = 8192;
    head.message_limit = message_limit;
    head.call_limit = 24;
    head.call_budget = 8000;
    head.terms = terms;
    keys[1] = ae::crypto::hmac_of(keys[0], token);
    keys[2] = ae::test::pair_key(keys[0], 1, terms);
    grants[1].key = 1;
    grants[1].frames = extent_of(token);
    head.key_rows = extent_of(keys);
    head.group_rows = extent_of(groups);
    head.local_rows = extent_of(locals);
    head.grant_rows = extent_of(grants);
    head.remote_rows = extent_of(remotes);
    head.route_rows = extent_of(routes);
    head.forward_rows = extent_of(forwards);
    for (std::uint32_t index = 0; index < 2; ++index) {
      groups[index].id = index;
      groups[index].memory = 4096;
      groups[index].backoff_ms = 100;
      routes[index].id = index + 1;
      routes[index].node = head.node;
      routes[index].key = 2;
      routes[index].terms = terms;
      routes[index].mtu = index == 0 ? 200 : 95;
    }
  }

  kernel::extent extent_of(const auto& rows) const { return ae::test::extent_in(*this, rows); }
};

// A group that keeps the rules of the rings. All its payloads share one place.
struct sound_group {
  struct layout {
    ae::mailbox box;
    std::array<std::uint8_t, 2 * std::size_t{message_limit}> heap{};
  };
  static constexpr std::uint64_t heap_address = offsetof(layout, heap);

  layout memory;
  std::deque<ae::entry_head> outbox;
  std::deque<ae::entry_head> unanswered;

  std::span<std::uint8_t> bytes() {
    return {reinterpret_cast<std::uint8_t*>(&memory), sizeof memory};
  }

  void answer(std::uint32_t size) {
    if (unanswered.empty()) return;
    outbox.push_back({.kind = ae::entry_kind::reply,
                      .id = unanswered.front().id,
                      .size = size,
                      .address = heap_address});
    unanswered.pop_front();
  }

  void take(const ae::entry_head& head) {
    require(head.size <= message_limit, "a message keeps to the limit");
    const bool is_request = head.kind == ae::entry_kind::request;
    if (head.size > ae::entry::inline_limit && head.address == 0) {
      const auto kind = is_request ? ae::entry_kind::fetch_request : ae::entry_kind::fetch_reply;
      outbox.push_back({.kind = kind, .id = head.id, .address = heap_address});
    } else if (is_request) {
      unanswered.push_back(head);
    }
  }

  void run_turn() {
    ae::mailbox& box = memory.box;
    while (box.group.read != box.kernel.written) {
      take(box.to_group[box.group.read++ % box.to_group.size()].head);
    }
    for (; !outbox.empty() && box.group.written - box.kernel.read < box.to_kernel.size();
         outbox.pop_front()) {
      box.to_kernel[box.group.written++ % box.to_kernel.size()].head = outbox.front();
    }
    box.group.wake_at = 0;
  }
};

struct fuzzed_machine final : kernel::port {
  explicit fuzzed_machine(const kernel::table& plan) : owner(plan) {}

  ae::test::owner_end owner;
  std::array<ae::crypto::digest, 2> shares{};  // Of the last hello, and the last welcome.
  ae::micros clock = 0;
  std::uint32_t draws = 0;
  bool is_concurrent = false;
  std::array<sound_group, 2> groups;
  // If set, they stand in for the client's turn, and run before each access to its memory.
  std::function<bool()> client_turn;
  std::function<void()> meddle;
  std::deque<byte_list> sent;
  std::deque<std::uint32_t> links;  // That each of those was sent on.
  std::array<std::uint32_t, 2> crashes{};
  std::map<std::uint32_t, std::uint8_t> results;  // By the id of the owner's call.

  ae::micros now() override { return clock; }
  std::uint32_t random() override { return ++draws; }
  bool runs_groups_alongside() const override { return is_concurrent; }
  void reboot() override { require(false, "the node stays up"); }

  std::pair<std::uint32_t, byte_list> take_oldest() {
    std::pair oldest{links.front(), std::move(sent.front())};
    links.pop_front();
    sent.pop_front();
    return oldest;
  }

  void lose_all() {
    links.clear();
    sent.clear();
  }

  void send_frame(kernel::hop to, ae::byte_view head, ae::byte_view body) override {
    links.push_back(to.link);
    byte_list& frame = sent.emplace_back(head.begin(), head.end());
    frame.insert(frame.end(), body.begin(), body.end());
    const kernel::frame_kind kind{head[1]};
    if (kind == kernel::frame_kind::hello || kind == kernel::frame_kind::welcome) {
      shares[kind == kernel::frame_kind::welcome ? 1 : 0] =
          ae::take<ae::crypto::digest>(body).value_or(ae::crypto::digest{});
    }
  }

  void send_owner(ae::byte_view head, ae::byte_view body) override {
    const kernel::owner_head report = owner.hear(head, body);
    const kernel::owner_report kind{report.kind};
    if (kind == kernel::owner_report::crashed) ++crashes.at(report.words[0]);
    if (kind != kernel::owner_report::result) return;
    require(results.emplace(report.words[0], report.detail).second, "a call ends only once");
  }

  std::uintptr_t start_group(std::uint32_t index) override {
    groups.at(index) = {};
    return 0;
  }

  bool run_group(std::uint32_t index) override {
    if (index == client && client_turn) return client_turn();
    groups.at(index).run_turn();
    return true;
  }

  std::uint8_t* reach(std::uint32_t index, std::uintptr_t start, std::size_t size) {
    if (index == client && meddle) meddle();
    const std::span<std::uint8_t> all = groups.at(index).bytes();
    return start <= all.size() && size <= all.size() - start ? all.data() + start : nullptr;
  }

  bool read_group(std::uint32_t index, std::uintptr_t from, std::span<std::uint8_t> to) override {
    const std::uint8_t* place = reach(index, from, to.size());
    if (place != nullptr) std::copy_n(place, to.size(), to.begin());
    return place != nullptr;
  }

  bool write_group(std::uint32_t index, std::uintptr_t to, ae::byte_view from) override {
    std::uint8_t* place = reach(index, to, from.size());
    if (place != nullptr) std::ranges::copy(from, place);
    return place != nullptr;
  }
};

inline void damage(byte_list& frame, input& in) {
  if (in.ConsumeBool()) frame.resize(up_to(in, 250));
  for (std::uint32_t left = up_to(in, 3); left > 0 && !frame.empty(); --left) {
    frame[up_to(in, 127) % frame.size()] = in.ConsumeIntegral<std::uint8_t>();
  }
  frame.shrink_to_fit();
}

template <class Table, auto MakeNetwork>
struct rig_of {
  Table plan;
  fuzzed_machine machine{plan.head};
  kernel::optional_parts parts{.make_network = MakeNetwork};
  kernel::node node{machine, plan.head, parts};
  std::uint32_t owner_calls = 0;

  rig_of() { node.poll(); }

  void call_far(input& in) {
    machine.groups[client].outbox.push_back(
        {.server = far,
         .size = up_to(in, message_limit),
         .deadline = machine.clock + (up_to(in, 255) * ae::second),
         .address = sound_group::heap_address});
  }

  void call_as_owner(instance target, std::size_t size) {
    const kernel::owner_head head{.kind = static_cast<std::uint8_t>(kernel::owner_command::call),
                                  .words = {++owner_calls, target, 0},
                                  .time = ae::second};
    tell(head, size);
  }

  void tell(const kernel::owner_head& head, std::size_t body_size = 0) {
    byte_list packet = machine.owner.command(head, body_size);
    node.receive_owner(packet);
  }

  // Whatever has happened, every call ends, and the server is unharmed and serves another.
  void require_health() {
    sound_group& served = machine.groups[server];
    const auto drain = [&] {
      for (int idle = 0; idle < 4; ++idle) {
        node.poll();
        if (!served.unanswered.empty() || !served.outbox.empty()) idle = 0;
        while (!served.unanswered.empty()) served.answer(0);
      }
    };
    machine.clock += 2 * ae::second;
    drain();
    call_as_owner(near, 0);
    drain();
    require(machine.results.size() == owner_calls, "every call ends");
    require(machine.results[owner_calls] == 0, "the server still serves");
    require(machine.crashes[server] == 0, "a sound group is never crashed");
  }
};

using rig = rig_of<two_group_table, kernel::make_overlay>;

}  // namespace fuzz

#endif
