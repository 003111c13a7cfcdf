#include "ports/linux/kernel/groups/lane_keeper.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

namespace ae::linux_port {
namespace {

bool contains(const auto& range, const auto& value) {
  return std::ranges::find(range, value) != range.end();
}

}  // namespace

lane_keeper::pair::pair(shared_file& file, wiring wires, seat& client, seat& server)
    : wires(std::move(wires)),
      client(client),
      server(server),
      buffers(client.buffers),
      gate_page(file, sizeof(linux_port::gate)),
      requests(file, sizeof(lane), bank_count),
      replies(file, sizeof(lane)),
      gate_view(file.descriptor(), gate_page.place(), rights::write) {
  // A client that is up has not got these lanes, so the server is to expect its next life.
  gate() = {.client = 0, .server = server.current, .turn = 0};
}

void lane_keeper::pair::ring() const {
  if (has_client) client.doorbell().ring();
  if (has_server) server.doorbell().ring();
}

void lane_keeper::pair::set_passage(passage next) const {
  gate_turn turn = gate().turn;
  if (passage_of(turn) == next) return;
  while (passage_of(turn) != next) ++turn;
  __atomic_store_n(&gate().turn, turn, __ATOMIC_SEQ_CST);
  ring();
}

// Calls can wait in the lane of a server that is down, as its next life will have it.
void lane_keeper::pair::settle_passage() const {
  if (is_closed) return;
  set_passage(is_planned && (has_server || !server.is_up) ? passage::open : passage::shut);
}

lane_keeper::seat& lane_keeper::seat_of(std::uint32_t group) {
  const auto found = std::ranges::find(seats_, group, &seat::id);
  return found != seats_.end() ? *found : seats_.emplace_back(seat{.id = group});
}

void lane_keeper::wire(const kernel::table& plan) {
  const std::vector<wiring> wanted = wirings_of(plan);
  for (const kernel::group_row& row : plan.groups()) {
    prepare_buffers(seat_of(row.id), row.memory, wanted);
  }
  for (pair& each : pairs_) each.is_planned = each.is_closed = false;
  for (const wiring& wires : wanted) {
    seat& client = seat_of(wires.client);
    auto found = std::ranges::find_if(pairs_, [&](const pair& each) {
      return each.wires == wires && each.buffers == client.buffers;
    });
    if (found == pairs_.end()) {
      found = pairs_.emplace(found, file_, wires, client, seat_of(wires.server));
    }
    found->is_planned = true;
  }

  pairs_.remove_if(
      [](const pair& each) { return !each.is_planned && !each.has_client && !each.has_server; });
  seats_.remove_if([&](const seat& each) {
    const auto is_end = [&](const pair& of) { return &of.client == &each || &of.server == &each; };
    return find_row(plan.groups(), &kernel::group_row::id, each.id) == nullptr &&
           std::ranges::none_of(pairs_, is_end);
  });
  for (const pair& each : pairs_) each.settle_passage();
}

// A client keeps its buffers, and with them its lanes, unless they are of the wrong size or could
// be read by a group to which it is no longer wired.
void lane_keeper::prepare_buffers(seat& client, std::uint32_t memory,
                                  std::span<const wiring> wanted) {
  if (std::ranges::find(wanted, client.id, &wiring::client) == wanted.end()) return;
  const auto is_overlooked = [&](const pair& each) {
    return each.buffers == client.buffers && each.has_server &&
           std::ranges::none_of(wanted, [&](const wiring& wires) {
             return wires.client == client.id && wires.server == each.server.id;
           });
  };
  const bool fits =
      client.buffers && client.buffers->place().size == whole_pages(memory) * bank_count;
  if (fits && (client.is_up || std::ranges::none_of(pairs_, is_overlooked))) return;
  client.buffers = std::make_shared<allotment>(file_, memory, bank_count);
}

void lane_keeper::close_for(const kernel::table& next, std::span<const std::uint32_t> kept) {
  const std::vector<wiring> wanted = wirings_of(next);
  for (pair& each : pairs_) {
    each.is_closed = !contains(kept, each.client.id) || !contains(kept, each.server.id) ||
                     !contains(wanted, each.wires);
    if (each.is_closed && each.gate().now() == passage::open) each.set_passage(passage::closing);
  }
}

bool lane_keeper::have_closed_lanes_emptied() const {
  return std::ranges::all_of(pairs_, [&](const pair& each) {
    if (each.gate().now() != passage::closing || !each.has_client) return true;
    const region requests = each.requests.place().part(bank_of(each.client.current), bank_count);
    return read_word(requests.offset + offsetof(lane, emptied_in)) == each.gate().turn;
  });
}

void lane_keeper::shut_closed_lanes() {
  for (const pair& each : pairs_) {
    if (each.is_closed) each.set_passage(passage::shut);
  }
}

std::uint32_t lane_keeper::read_word(std::uint64_t offset) const {
  std::uint32_t word = 0;
  sys::call(sys::number::pread, file_.descriptor(), &word, sizeof word, offset);
  return word;
}

// Clears the banks that no server is reading, and gives one of them. A server that claims them all
// only makes this client's calls slower.
std::uint32_t lane_keeper::reclaim_banks(const seat& client) const {
  std::uint32_t held = 0;
  for (const pair& each : pairs_) {
    if (each.buffers != client.buffers || !each.has_server) continue;
    held |= read_word(each.replies.place().offset + offsetof(lane, held_banks));
  }
  std::uint32_t free_bank = no_bank;
  for (std::uint32_t bank = 0; bank < bank_count && client.buffers; ++bank) {
    if (((held >> bank) & 1U) != 0) continue;
    free_bank = bank;
    file_.clear(client.buffers->place().part(bank, bank_count));
    for (const pair& each : pairs_) {
      if (each.buffers == client.buffers) file_.clear(each.requests.place().part(bank, bank_count));
    }
  }
  return free_bank;
}

// A server claims a bank and then looks at the gate, so it either sees this or has its claim seen.
void lane_keeper::announce(seat& group, std::uint32_t bank) {
  group.current = next_life(group.current, bank);
  for (const pair& each : pairs_) {
    const bool is_client = &each.client == &group;
    if (!is_client && &each.server != &group) continue;
    life& shown = is_client ? each.gate().client : each.gate().server;
    __atomic_store_n(&shown, group.current, __ATOMIC_SEQ_CST);
    each.ring();
    each.settle_passage();
  }
}

void lane_keeper::begin_life(std::uint32_t group, launch& given) {
  seat& own = seat_of(group);
  const std::uint32_t bank = reclaim_banks(own);
  for (pair& each : pairs_) {
    const bool is_client = &each.client == &own && bank != no_bank;
    if (!each.is_planned || (!is_client && &each.server != &own)) continue;
    (is_client ? each.has_client : each.has_server) = true;
    const region requests = each.requests.place();
    if (is_client) given.group.buffers = each.buffers->place().part(bank, bank_count);
    given.pairs.push_back({.is_client = is_client,
                           .other_end = (is_client ? each.server : each.client).doorbell(),
                           .instance_count = each.wires.instances.size(),
                           .gate = each.gate_page.place(),
                           .requests = is_client ? requests.part(bank, bank_count) : requests,
                           .buffers = is_client ? region{} : each.buffers->place(),
                           .replies = each.replies.place()});
    std::ranges::copy(each.wires.instances, std::back_inserter(given.instances));
  }
  own.is_up = true;
  announce(own, bank);
}

void lane_keeper::end_life(std::uint32_t group) {
  seat& own = seat_of(group);
  if (!std::exchange(own.is_up, false)) return;
  for (pair& each : pairs_) {
    if (&each.client == &own) each.has_client = false;
    if (&each.server == &own) each.has_server = false;
  }
  announce(own, no_bank);
}

}  // namespace ae::linux_port
