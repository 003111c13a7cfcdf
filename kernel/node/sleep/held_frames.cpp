#include "node/sleep/held_frames.hpp"

#include <algorithm>

#include "node/node.hpp"
#include "node/sleep/frames.hpp"

namespace ae::kernel::sleeping {
namespace {

constexpr std::size_t most_held_bytes = 64 * 1024;

// The same on every platform, so that the simulator's queue fills as the real one does.
std::size_t charge_for(std::size_t body_size) { return 128 + body_size; }

// A retry is a new frame, but says nothing new.
bool repeats(const frame_head& one, const frame_head& other) {
  return one.kind == other.kind && one.session == other.session && one.call == other.call &&
         one.fragment == other.fragment && one.fragment_size == other.fragment_size;
}

}  // namespace

bool held_frame::opens_call() const {
  const frame_head& head = sealed.head;
  return head.kind == frame_kind::hello || (head.kind == frame_kind::request && head.fragment == 0);
}

route_queue* held_frames::queue_for(std::uint32_t route) {
  route_queue* found = queues_.find([&](const route_queue& each) { return each.route == route; });
  if (found == nullptr) found = queues_.try_add();
  if (found != nullptr) found->route = route;
  return found;
}

void held_frames::offer(route_queue& queue, const sealed_head& frame, byte_view body,
                        micros expires) {
  queue.wanted_until = std::max(queue.wanted_until, expires);
  first_due_ = std::min(first_due_, expires);
  // A client says the same hello until it is welcomed, but each call counts it from its own.
  const auto is_it = [&](const held_frame& each) {
    const frame_head& kept = each.sealed.head;
    const bool are_hellos = kept.kind == frame_kind::hello && frame.head.kind == kept.kind;
    return are_hellos ? kept.session == frame.head.session : repeats(kept, frame.head);
  };
  if (held_frame* kept = queue.frames.find(is_it)) {
    if (frame.head.kind != frame_kind::request) kept->expires = expires;
    return;
  }
  const std::size_t charge = charge_for(body.size());
  std::optional<bytes> copy = make_room(queue, charge) ? bytes::copy(body) : std::nullopt;
  held_frame* fresh = copy ? queue.frames.try_add() : nullptr;
  held_frame refused;
  held_frame& made = fresh != nullptr ? *fresh : refused;
  made.sealed = frame;
  made.arrived = node_.machine().now();
  made.expires = expires;
  if (!copy || fresh == nullptr) return report(queue, refused, held_outcome::no_room);
  fresh->body = std::move(*copy);
  queue.charged += charge;
  charged_ += charge;
}

// The route that has most gives up its newest, unless that would leave it with less than this one.
bool held_frames::make_room(const route_queue& queue, std::size_t charge) {
  const std::size_t budget = std::min<std::size_t>(node_.plan().memory / 8, most_held_bytes);
  while (charged_ + charge > budget) {
    route_queue* largest = &queues_.front();
    for (route_queue& each : queues_) {
      if (each.charged > largest->charged) largest = &each;
    }
    if (largest->charged <= queue.charged + charge) return false;
    release(*largest, largest->frames.back(), held_outcome::no_room);
  }
  return true;
}

std::unique_ptr<held_frame> held_frames::release(route_queue& queue, held_frame& frame,
                                                 held_outcome outcome) {
  queue.charged -= charge_for(frame.body.size());
  charged_ -= charge_for(frame.body.size());
  report(queue, frame, outcome);
  return extract(frame);
}

void held_frames::report(const route_queue& queue, const held_frame& frame, held_outcome outcome) {
  if (!frame.opens_call()) return;
  node_.owner().report_held(static_cast<std::uint8_t>(outcome), queue.sleeper, frame.sealed.head,
                            node_.machine().now() - frame.arrived);
}

void held_frames::close(route_queue& queue) { charged_ -= extract(queue)->charged; }

micros held_frames::expire(micros now) {
  if (now < first_due_) return first_due_;
  first_due_ = never;
  for (route_queue& queue : queues_) {
    for (held_frame& frame : queue.frames) {
      if (frame.expires > now) {
        first_due_ = std::min(first_due_, frame.expires);
      } else {
        release(queue, frame, held_outcome::expired);
      }
    }
    if (queue.wanted_until > now) {
      first_due_ = std::min(first_due_, queue.wanted_until);
    } else {
      close(queue);
    }
  }
  return first_due_;
}

}  // namespace ae::kernel::sleeping
