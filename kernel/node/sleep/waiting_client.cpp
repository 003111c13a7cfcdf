// The part of a client that waits for a sleeper. Only a node with a sleep overlay links it.

#include <algorithm>

#include "node/node.hpp"
#include "node/overlay/client.hpp"

namespace ae::kernel {

frame_verdict overlay_client::take_notice(const frame_head& notice) {
  const bool is_asleep = notice.kind == frame_kind::asleep;
  if (is_asleep && !channel_.knows(notice.session)) return frame_verdict::unknown_session;
  const micros now = node_.machine().now();
  for (exchange& each : open_) {
    if (notice.call != 0 && notice.call != each.head.call) continue;
    // An answer's delay is now the sleeper's, and not the route's.
    each.has_changed_route = true;
    const micros wait = notice.remaining_ms * millisecond;
    const micros patience = now + wait - each.last_sent;
    if (!is_asleep) {
      // What was held has just been delivered. If its answer is on its way, nothing is sent.
      if (each.is_postponed) expect_answer(each, 1);
    } else if (each.is_postponed) {
      // The soonest of several holders counts, and so a recording of a notice adds no delay.
      each.patience = std::min(each.patience, patience);
    } else if (wait > each.patience) {
      each.patience = patience;
      each.is_postponed = true;
    }
    note_due(each);
  }
  return frame_verdict::accepted;
}

bool overlay_client::expects_answer() {
  return open_.find([](const exchange& each) { return !each.is_postponed; }) != nullptr;
}

}  // namespace ae::kernel
