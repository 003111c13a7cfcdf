#include "ports/linux/group/neighbours.hpp"

#include <algorithm>
#include <utility>

#include "group/runtime.hpp"

namespace ae::linux_port {

neighbours::neighbours(const group_setup& setup) : buffers_(setup.buffers) {
  for (const pair_view& pair : setup.pairs) {
    if (pair.is_client) {
      servers_.push_back(*new calling_end(setup, pair, buffers_, *this));
    } else {
      clients_.push_back(*new serving_end(setup, pair));
    }
  }
}

void neighbours::report_start(const entry_head& request) {
  group::runtime::get().report_start(request);
}

bool neighbours::send(const entry_head& request, const group::draft& arguments) {
  return group::runtime::get().channel().send(request, arguments);
}

bool neighbours::is_backed_up() const { return group::runtime::get().channel().is_backed_up(); }

template <class Action>
void neighbours::for_each_lane(Action action) {
  for (calling_end& each : servers_) action(each.lanes());
  for (serving_end& each : clients_) action(each.lanes());
}

group::peer_server* neighbours::server_of(std::uint32_t instance) {
  return servers_.find([&](const calling_end& each) { return each.carries(instance); });
}

void neighbours::collect(list<group::letter>& arrived, bool is_busy) {
  for (calling_end& each : servers_) each.collect(arrived);
  for (serving_end& each : clients_) each.collect(arrived, is_busy);
}

void neighbours::note_kernel_reply(std::uint32_t id) {
  for (calling_end& each : servers_) each.note_kernel_reply(id);
}

micros neighbours::next_due() {
  micros due = never;
  for (const calling_end& each : servers_) due = std::min(due, each.next_due());
  return due;
}

bool neighbours::has_news() {
  const auto has_any = [](auto& end) { return end.has_news(); };
  return servers_.find(has_any) != nullptr || clients_.find(has_any) != nullptr;
}

bool neighbours::end_turn() {
  bool had_traffic = false;
  for_each_lane([&](lane_end& lanes) {
    if (!lanes.is_intact()) fail(fault::bad_ring);
    had_traffic = lanes.take_traffic() || had_traffic;
  });
  return had_traffic;
}

void neighbours::set_asleep(bool is_asleep) {
  if (std::exchange(is_asleep_, is_asleep) == is_asleep) return;
  for_each_lane([&](lane_end& lanes) { lanes.set_asleep(is_asleep); });
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

}  // namespace ae::linux_port
