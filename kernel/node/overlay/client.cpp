// A client's calls from beginning to end: their queue, their slots, the window and the timers.

#include "node/overlay/client.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {

overlay_client::overlay_client(node& owner, std::span<const route_row> routes)
    : node_(owner), routes_(owner, routes), channel_(owner, routes[0]), window_(least_window) {}

std::uint16_t overlay_client::fragment_size() const {
  const std::size_t room = routes_.active().mtu - sizeof(sealed_head);
  return static_cast<std::uint16_t>(std::min<std::size_t>(room, UINT16_MAX));
}

void overlay_client::begin(call outgoing) {
  const request_trailer trailer{outgoing.server, outgoing.procedure, outgoing.attached,
                                outgoing.traced};
  bytes& message = outgoing.arguments;
  const std::size_t size = message.size() + sizeof trailer;
  if (fragment_count(size, fragment_size()) > fragment_limit) {
    return outgoing.back.finish(error::too_large);
  }
  exchange* fresh = message.append(bytes_of(trailer)) ? queued_.try_add() : nullptr;
  if (fresh == nullptr) return outgoing.back.finish(error::busy);

  fresh->head = {.caller = node_.plan().node};
  fresh->back = outgoing.back;
  fresh->request = std::move(message);
  fresh->deadline = outgoing.deadline;
  note_due(*fresh);
  has_turnover_ = true;
  start_queued();
}

void overlay_client::abandon(const caller& dead) {
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) {
      if (each.back.to == &dead) finish(each, error::crashed);
    }
  }
  start_queued();
}

// Slots are kept for good, so calls that only wait for a welcome do not make more.
bool overlay_client::has_slot() {
  if (slots_held_ >= slot_limit_) return false;
  return channel_.is_ready() || slots_held_ == 0 || !free_slots_.empty();
}

void overlay_client::start_queued() {
  while ((sending_ < window_ || has_turnover_) && has_slot()) {
    exchange* next = next_queued();
    if (next == nullptr) break;
    next->head.route = routes_.active().id;
    next->head.fragment_size = fragment_size();
    const bool fits = fragment_count(next->request.size(), fragment_size()) <= fragment_limit;
    if (!fits || !take_slot(*next)) {
      finish(*next, fits ? error::busy : error::too_large);
      continue;
    }
    next->is_alone = !has_open_call(next->back.to);
    open_.push_back(*next);
    last_started_ = next->back.to;
    start(*next);
  }
  has_turnover_ = false;
}

bool overlay_client::has_open_call(const caller* group) {
  return open_.find([&](const exchange& open) { return open.back.to == group; }) != nullptr;
}

// Groups take turns. One with no open call may take the last slots and go past the window, so a
// flood delays no other.
overlay_client::exchange* overlay_client::next_queued() {
  const bool is_crowded = sending_ >= window_ || slots_held_ >= slot_limit_ - (slot_limit_ / 4);
  const auto may_start = [&](const exchange& queued) {
    return !is_crowded || !has_open_call(queued.back.to);
  };
  exchange* other = queued_.find(
      [&](const exchange& each) { return each.back.to != last_started_ && may_start(each); });
  return other != nullptr ? other : queued_.find(may_start);
}

bool overlay_client::take_slot(exchange& next) {
  if (free_slots_.empty()) {
    slot* fresh = free_slots_.try_add();
    if (fresh == nullptr) return false;
    fresh->number = slots_made_++;
  }
  next.held = extract(free_slots_.back());
  next.head.slot = next.held->number;
  next.head.call = ++last_call_;
  ++slots_held_;
  return true;
}

void overlay_client::set_stage(exchange& open, stage next) {
  const bool arrived_at_once = open.at == stage::sending && open.rounds == 1 &&
                               (next == stage::awaiting || next == stage::receiving);
  // A wide window of large requests would only queue in the link, in front of everyone else's.
  const bool is_small = open.request.size() <= open.head.fragment_size;
  if (arrived_at_once && is_small && !queued_.empty()) {
    window_ = std::min(window_ + 1, widest_window);
  }
  if (open.at == stage::sending) --sending_;
  if (next == stage::sending) ++sending_;
  open.at = next;
  // While it waits, it asks with the first fragment again.
  if (next == stage::awaiting) open.delivered = {};
}

void overlay_client::finish(exchange& open, status outcome, bytes result) {
  set_stage(open, stage::queued);
  has_turnover_ = true;
  if (open.held) {
    free_slots_.push_back(*open.held.release());
    --slots_held_;
  }
  extract(open)->back.finish(outcome, std::move(result));
}

void overlay_client::note_due(const exchange& open) {
  const micros next_try = open.at == stage::queued ? never : open.last_sent + open.patience;
  first_due_ = std::min({first_due_, open.deadline, next_try});
}

micros overlay_client::poll(micros now) {
  if (!has_calls()) return never;
  if (now < first_due_) return first_due_;
  first_due_ = never;
  for (owning_list<exchange>* exchanges : {&open_, &queued_}) {
    for (exchange& each : *exchanges) {
      if (now >= each.deadline) {
        finish(each, error::timeout);
        continue;
      }
      if (each.at != stage::queued && now >= each.last_sent + each.patience) retry(each);
      note_due(each);
    }
  }
  start_queued();
  return first_due_;
}

}  // namespace ae::kernel
