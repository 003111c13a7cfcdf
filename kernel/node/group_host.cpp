#include "node/group_host.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr micros first_restart_delay = 10 * millisecond;
constexpr micros last_restart_delay = second;
// A group that has lived this long starts its back-off afresh.
constexpr micros healthy_after = 10 * second;
// A group's open calls may hold this many of the node's largest message.
constexpr std::uint64_t open_message_limit = 4;
constexpr std::size_t log_limit = 1024;

}  // namespace

void group_host::delivery::finish(status outcome, bytes result) {
  if (back.to != nullptr) std::exchange(back, {}).finish(outcome, std::move(result));
}

const group_row& group_host::row() const { return node_.plan().groups()[index_]; }

void group_host::begin(call incoming) {
  if (incoming.arguments.size() >= row().memory) return incoming.back.finish(error::too_large);
  delivery* request = queued_.try_add();
  if (request == nullptr) return incoming.back.finish(error::busy);
  request->head = {.kind = entry_kind::request,
                   .id = ++last_ticket_,
                   .server = incoming.server,
                   .procedure = incoming.procedure,
                   .trace = incoming.trace,
                   .deadline = incoming.deadline,
                   .size = incoming.arguments.size()};
  request->payload = std::move(incoming.arguments);
  request->back = incoming.back;
  first_deadline_ = std::min(first_deadline_, incoming.deadline);
}

void group_host::finish(std::uint32_t ticket, status outcome, bytes result) {
  delivery* reply = awaited_.find([&](const delivery& each) { return each.ticket == ticket; });
  if (reply == nullptr) return;  // The group has crashed since.
  --open_calls_;
  open_bytes_ -= reply->charge;
  reply->head.outcome = outcome;
  reply->head.size = result.size();
  reply->payload = std::move(result);
  queued_.push_back(*reply);
}

micros group_host::next_due() const {
  if (!rings_) return std::min(started_at_, first_deadline_);
  // A group that leaves its ring full gets turns, and is never waited for.
  if (!queued_.empty() || rings_->has_unread()) return 0;
  return std::min(rings_->counters().wake_at, first_deadline_);
}

void group_host::poll() {
  const micros now = node_.machine().now();
  if (now >= first_deadline_) expire(now);
  if (now < next_due()) return;
  if (!rings_) {
    started_at_ = now;
    rings_.emplace(node_.machine(), index_);
  }
  run_turn(*rings_);
}

void group_host::run_turn(group_rings& rings) {
  fill(rings);
  const bool yielded = rings.run_turn(node_.owner().is_tracing());
  // A turn can outlast a deadline, and a late reply must not pass for one in time.
  if (const micros now = node_.machine().now(); yielded && now >= first_deadline_) expire(now);
  // What a group wrote before it crashed still counts: its last log lines above all.
  while (const std::optional<entry> next = rings.pop()) {
    const entry_head& head = next->head;
    switch (head.kind) {
      case entry_kind::request:
        take_request(rings, *next);
        break;
      case entry_kind::reply:
        take_reply(rings, *next);
        break;
      case entry_kind::fetch_request:
      case entry_kind::fetch_reply:
        take_fetch(rings, head);
        break;
      case entry_kind::log:
        take_log(rings, *next);
        break;
      case entry_kind::direct_call:
        node_.owner().report_call(call_kind::direct, head.client, head.server, head.procedure);
        break;
    }
  }
  const group_counters last = rings.counters();
  if (rings.is_corrupt()) return crash(fault::bad_ring, last.running_instance);
  if (!yielded) crash(last.cause, last.running_instance);
}

void group_host::fill(group_rings& rings) {
  while (!queued_.empty() && rings.has_room()) {
    delivery& next = queued_.front();
    rings.push(next.head, next.payload.view());
    if (next.payload.size() > entry::inline_limit) {
      offered_.push_back(next);
    } else if (next.back.to != nullptr) {
      next.payload = {};
      serving_.push_back(next);
    } else {
      extract(next);
    }
  }
}

status group_host::admit(const entry_head& request) const {
  const table& plan = node_.plan();
  const bool is_wired = std::ranges::any_of(plan.grants(), [&](const grant_row& grant) {
    return grant.group == index_ && grant.instance == request.server;
  });
  if (!is_wired) return error::denied;
  if (request.size > plan.message_limit) return error::too_large;
  if (open_calls_ > plan.call_limit ||
      open_bytes_ + request.size > open_message_limit * plan.message_limit) {
    return error::busy;
  }
  return {};
}

void group_host::take_request(group_rings& rings, const entry& from) {
  delivery* reply = awaited_.try_add();
  if (reply == nullptr) return;  // With no room even to refuse, the group's own timer ends it.
  reply->head = {.kind = entry_kind::reply, .id = from.head.id};
  reply->ticket = ++last_ticket_;
  ++open_calls_;

  const return_address back{this, reply->ticket};
  if (const status admitted = admit(from.head); !admitted.ok()) return back.finish(admitted);
  std::optional<bytes> arguments = rings.payload_of(from);
  if (!arguments) return back.finish(error::busy);
  reply->charge = arguments->size();
  open_bytes_ += reply->charge;
  node_.route(from.head.client, {.server = from.head.server,
                                 .procedure = from.head.procedure,
                                 .trace = from.head.trace,
                                 .deadline = from.head.deadline,
                                 .arguments = std::move(*arguments),
                                 .back = back});
}

void group_host::take_reply(group_rings& rings, const entry& from) {
  delivery* request =
      serving_.find([&](const delivery& each) { return each.head.id == from.head.id; });
  if (request == nullptr) return;  // It has timed out.
  std::optional<bytes> result;
  if (from.head.size <= node_.plan().message_limit) result = rings.payload_of(from);
  if (rings.is_corrupt()) return;
  // Not `busy`, which promises that the procedure did not run.
  if (!result) return extract(*request)->finish(error::too_large);
  extract(*request)->finish(from.head.outcome, std::move(*result));
}

void group_host::take_fetch(group_rings& rings, const entry_head& from) {
  const bool wants_request = from.kind == entry_kind::fetch_request;
  delivery* wanted = offered_.find([&](const delivery& each) {
    return each.head.id == from.id && each.is_request() == wants_request;
  });
  if (wanted == nullptr) return;
  if (from.address != 0) {
    rings.write_payload(from.address, wanted->payload.view());
    wanted->head.address = from.address;
  } else if (wants_request) {
    return extract(*wanted)->finish(error::busy);
  } else {
    wanted->head.outcome = error::too_large;
    wanted->head.size = 0;
  }
  wanted->payload = {};
  queued_.push_back(*wanted);
}

void group_host::take_log(group_rings& rings, const entry& from) {
  if (from.head.size > log_limit) return;
  if (const std::optional<bytes> text = rings.payload_of(from)) {
    node_.owner().report_log(from.head.client, text->view());
  }
}

void group_host::expire(micros now) {
  first_deadline_ = never;
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) {
      if (each.back.to == nullptr) continue;
      if (each.head.deadline > now) {
        first_deadline_ = std::min(first_deadline_, each.head.deadline);
        continue;
      }
      each.finish(error::timeout);
      // A fetch runs to its end, as the group has set memory aside. It drops the late request.
      const bool is_being_fetched =
          stage == &offered_ || (stage == &queued_ && each.head.address != 0);
      if (!is_being_fetched) extract(each);
    }
  }
}

void group_host::crash(fault cause, std::uint32_t instance) {
  const bool is_kernel = row().is_kernel != 0;
  node_.owner().report_crash(cause, row().id, instance, is_kernel);
  rings_.reset();
  awaited_.clear();
  open_calls_ = 0;
  open_bytes_ = 0;
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) {
      const bool is_untouched = stage == &queued_ && each.is_request() && each.head.address == 0;
      if (!is_untouched || is_kernel) extract(each)->finish(error::crashed);
    }
  }

  // Nothing kept a kernel group from the kernel's memory, so none of that can be trusted now.
  if (is_kernel) {
    started_at_ = never;
    return node_.machine().reboot();
  }
  const micros now = node_.machine().now();
  if (now - started_at_ > healthy_after) restart_delay_ = 0;
  restart_delay_ = std::clamp(2 * restart_delay_, first_restart_delay, last_restart_delay);
  started_at_ = now + restart_delay_;
}

}  // namespace ae::kernel
