// What a handover needs of a group. No other part of a kernel calls these.

#include "node/groups/group_host.hpp"
#include "node/node.hpp"

namespace ae::kernel {

bool group_host::awaits(std::uint32_t trace) {
  return awaited_.find([&](const delivery& each) { return each.head.traced.trace == trace; }) !=
         nullptr;
}

bool group_host::is_serving() {
  const auto is_open = [](const delivery& each) { return each.back.to != nullptr; };
  return is_up() && (serving_.find(is_open) != nullptr || offered_.find(is_open) != nullptr ||
                     queued_.find(is_open) != nullptr);
}

std::optional<call> group_host::take_untouched() {
  delivery* found = queued_.find(
      [](const delivery& each) { return each.back.to != nullptr && each.head.address == 0; });
  if (found == nullptr) return std::nullopt;
  const std::unique_ptr<delivery> request = extract(*found);
  return call{.server = request->head.server,
              .procedure = request->head.procedure,
              .traced = request->head.traced,
              .deadline = request->head.deadline,
              .arguments = std::move(request->payload),
              .back = request->back,
              .loans = std::move(request->loans)};
}

void group_host::retire() {
  if (is_up()) node_.machine().stop_group(index_);
  end_life();
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) extract(each)->finish(error::crashed);
  }
  started_at_ = 0;
  restart_delay_ = 0;
  restarts_ = 0;
  past_lives_ = {};
}

void group_host::renumber(std::uint32_t index) {
  index_ = index;
  if (rings_) rings_->renumber(index);
}

}  // namespace ae::kernel
