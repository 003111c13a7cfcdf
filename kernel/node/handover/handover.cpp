#include "node/handover/handover.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr micros first_patience = 25 * millisecond;
constexpr micros stuck_patience = 32 * first_patience;

}  // namespace

handover::handover(node& owner)
    : node_(owner),
      began_at_(now()),
      patience_(first_patience),
      release_at_(began_at_ + first_patience) {}

micros handover::now() const { return node_.machine().now(); }

bool handover::hold(call& incoming) {
  const auto needs_it = [&](group_host& group) {
    return group.has_made(incoming) && is_leaving(group) && group.is_serving();
  };
  if (is_releasing_ || node_.groups().find(needs_it) != nullptr) return false;
  if (held_call* kept = held_.try_add()) {
    kept->waiting = std::move(incoming);
  } else {
    incoming.back.finish(error::busy);
  }
  return true;
}

void handover::release(held_call& held) {
  const std::unique_ptr<held_call> released = extract(held);
  is_releasing_ = true;
  node_.deliver(std::move(released->waiting));
  is_releasing_ = false;
}

micros handover::expire_held() {
  const micros time = now();
  micros next = never;
  for (held_call& each : held_) {
    // Counting one that ends here asks for another poll, in which its caller hears.
    next = std::min(next, each.waiting.deadline);
    if (each.waiting.deadline <= time) extract(each)->waiting.back.finish(error::timeout);
  }
  return next;
}

bool handover::have_groups_finished(micros& next) {
  bool is_serving = false;
  bool is_waiting = false;
  for (group_host& group : node_.groups()) {
    if (!is_leaving(group) || !group.is_serving()) continue;
    is_serving = true;
    is_waiting = is_waiting || group.has_open_calls();
  }
  if (!is_serving) return true;
  if (now() >= release_at_) {
    if (is_waiting) release_awaited();
    patience_ *= 2;
    release_at_ = now() + patience_;
  }
  next = std::min({next, release_at_, began_at_ + drain_limit});
  return false;
}

// A leaving group that waits for a call of its own may, through other groups or nodes, be waiting
// for one that is held. That one has the same trace, unless two nodes are waiting for each other.
// Nothing tells for sure, so this happens ever more seldom, or the groups might never finish.
void handover::release_awaited() {
  const auto is_awaited = [&](const held_call& each) {
    return node_.groups().find([&](group_host& group) {
      return is_leaving(group) && group.awaits(each.waiting.traced.trace);
    }) != nullptr;
  };
  const bool is_stuck = patience_ >= stuck_patience && held_.find(is_awaited) == nullptr;
  for (held_call& each : held_) {
    const bool is_nested = each.waiting.traced.trace != each.waiting.traced.span;
    if (is_stuck ? is_nested : is_awaited(each)) release(each);
  }
}

}  // namespace ae::kernel
