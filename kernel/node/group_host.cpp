#include "node/group_host.hpp"

#include <algorithm>

#include "node/node.hpp"

namespace ae::kernel {
namespace {

constexpr micros first_restart_delay = 10 * millisecond;
// A group that has lived this long starts its back-off afresh.
constexpr micros healthy_after = 10 * second;
// Past this, the kernel takes no more from a group until it reads, so even refusals are bounded.
// A reply that waits to be fetched is not counted, as the fetch is among what would not be taken.
constexpr std::uint32_t unread_reply_limit = 2 * mailbox::to_kernel_slots;
constexpr std::size_t log_limit = 1024;

}  // namespace

void group_host::delivery::finish(status outcome, bytes result) {
  if (back.to != nullptr) std::exchange(back, {}).finish(outcome, std::move(result));
}

const group_row& group_host::row() const { return node_.plan().groups()[index_]; }

void group_host::begin(call&& incoming) {
  if (incoming.arguments.size() >= row().memory) return incoming.back.finish(error::too_large);
  const bool is_alone = incoming.is_alone || !has_request_from(incoming.back.to);
  delivery* request = queued_.try_add();
  if (request == nullptr) return incoming.back.finish(error::busy);
  request->head = {.kind = entry_kind::request,
                   .is_alone = is_alone,
                   .loans = incoming.loans.bits(),
                   .id = ++last_ticket_,
                   .server = incoming.server,
                   .procedure = incoming.procedure,
                   .size = static_cast<std::uint32_t>(incoming.arguments.size()),
                   .traced = incoming.traced,
                   .deadline = incoming.deadline};
  request->payload = std::move(incoming.arguments);
  request->back = incoming.back;
  request->loans = std::move(incoming.loans);
  first_deadline_ = std::min(first_deadline_, incoming.deadline);
}

bool group_host::has_request_from(const caller* client) {
  const auto is_theirs = [&](const delivery& each) { return each.back.to == client; };
  return serving_.find(is_theirs) != nullptr || offered_.find(is_theirs) != nullptr ||
         queued_.find(is_theirs) != nullptr;
}

void group_host::finish(std::uint32_t ticket, status outcome, bytes result) {
  delivery* reply = awaited_.find([&](const delivery& each) { return each.ticket == ticket; });
  if (reply == nullptr) return;  // The group has crashed since.
  --open_calls_;
  ++unread_replies_;
  // Results that pile up are charged too, or small calls with large results could fill the heap.
  const std::size_t others = charged_ - reply->charge;
  if (others > 0 && others + result.size() > 2 * std::size_t{node_.plan().call_budget} &&
      result.size() > reply->charge) {
    outcome = error::too_large;
  }
  if (!outcome.ok()) result = {};
  if (outcome.ok()) node_.owner().report_payload(owner_report::answer, reply->head, result.view());
  set_charge(*reply, result.size());
  reply->head.outcome = outcome;
  reply->head.size = static_cast<std::uint32_t>(result.size());
  reply->payload = std::move(result);
  queued_.push_back(*reply);
}

void group_host::set_charge(delivery& reply, std::size_t payload_size) {
  charged_ -= reply.charge;
  reply.charge = call_charge + payload_size;
  charged_ += reply.charge;
}

void group_host::drop_reply(delivery& reply) {
  --unread_replies_;
  charged_ -= extract(reply)->charge;
}

group_metrics group_host::metrics() {
  const group_metrics life = rings_ ? rings_->metrics() : group_metrics{};
  group_metrics total = life;
  total.add_past(past_lives_);
  for (const delivery& each : queued_) total.queued += each.is_request() ? 1 : 0;
  total.peak_queued = std::max(total.peak_queued, total.queued);
  return total;
}

micros group_host::next_due() const {
  if (!rings_) return std::min(started_at_, first_deadline_);
  if (node_.machine().runs_groups_alongside()) {
    const bool can_fill = !queued_.empty() && rings_->has_room();
    return can_fill || rings_->has_unpublished() ? 0 : first_deadline_;
  }
  // A group that leaves its ring full gets turns, and is never waited for.
  if (!queued_.empty() || rings_->has_unread() || node_.machine().is_mid_turn(index_)) return 0;
  return std::min(rings_->counters().wake_at, first_deadline_);
}

void group_host::poll() {
  const micros now = node_.machine().now();
  if (now >= first_deadline_) expire(now);
  // One that runs alongside may have written, or crashed, at any time.
  const bool may_have_run = rings_ && node_.machine().runs_groups_alongside();
  if (!may_have_run && now < next_due()) return;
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
  while (!yielded || unread_replies_ < unread_reply_limit) {
    const std::optional<entry> next = rings.pop();
    if (!next) break;
    take(rings, *next);
  }
  const group_counters last = rings.counters();
  if (rings.is_corrupt()) return crash(fault::bad_ring, last.running_instance);
  if (!yielded) crash(last.cause, last.running_instance);
}

void group_host::take(group_rings& rings, const entry& from) {
  const entry_head& head = from.head;
  switch (head.kind) {
    case entry_kind::request:
      return take_request(rings, from);
    case entry_kind::reply:
      return take_reply(rings, from);
    case entry_kind::fetch_request:
    case entry_kind::fetch_reply:
      return take_fetch(rings, head);
    case entry_kind::log:
      return take_log(rings, from);
    case entry_kind::call_began:
      return node_.owner().report_call(node_.kind_of(index_, head.server), head);
    case entry_kind::call_ended:
      return take_span(from);
  }
}

void group_host::fill(group_rings& rings) {
  while (!queued_.empty() && rings.has_room()) {
    delivery& next = queued_.front();
    rings.push(next.head, next.payload.view());
    if (next.payload.size() > entry::inline_limit) {
      if (!next.is_request()) --unread_replies_;
      offered_.push_back(next);
    } else if (next.back.to != nullptr || next.loans.bits() != 0) {
      next.payload = {};
      serving_.push_back(next);
    } else if (next.is_request()) {
      extract(next);
    } else {
      drop_reply(next);
    }
  }
}

// A group can name any of its instances as the client, so it has the rights of them all.
status group_host::admit(const entry_head& request, std::uint32_t lent_size) const {
  const table& plan = node_.plan();
  // What is lent counts too, so that the limit is the same wherever the server is.
  if (std::uint64_t{request.size} + lent_size > plan.message_limit) return error::too_large;
  // A call on its own may exceed the budget, which on a board can be less than one message.
  const bool has_others = charged_ > call_charge;
  const bool is_over_budget = has_others && charged_ + request.size > plan.call_budget;
  if (open_calls_ > plan.call_limit || is_over_budget) return error::busy;
  return {};
}

void group_host::take_request(group_rings& rings, const entry& from) {
  port& machine = node_.machine();
  const port::bound_loans lent = machine.bind_loans(index_, from.head.server, from.head.loans);
  call_loans loans(machine, lent.bits);
  delivery* reply = awaited_.try_add();
  if (reply == nullptr) return;  // With no room even to refuse, the group's own timer ends it.
  reply->head = {.kind = entry_kind::reply,
                 .id = from.head.id,
                 .server = from.head.server,
                 .procedure = from.head.procedure,
                 .traced = from.head.traced};
  reply->ticket = ++last_ticket_;
  ++open_calls_;
  set_charge(*reply, 0);

  const return_address back{this, reply->ticket};
  const grant_row* grant = node_.plan().grant_for(index_, from.head.client, from.head.server);
  if (grant == nullptr) return back.finish(error::denied);
  if (const status admitted = admit(from.head, lent.size); !admitted.ok())
    return back.finish(admitted);
  std::optional<bytes> arguments = rings.payload_of(from);
  if (!arguments) return back.finish(error::busy);
  set_charge(*reply, arguments->size());
  node_.route(from.head, *grant,
              {.server = from.head.server,
               .procedure = from.head.procedure,
               .traced = from.head.traced,
               .deadline = from.head.deadline,
               .arguments = std::move(*arguments),
               .back = back,
               .loans = std::move(loans)});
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
    // If it has no room while it serves nothing else, trying again would not help.
    return extract(*wanted)->finish(serving_.empty() ? error::too_large : error::busy);
  } else {
    wanted->head.outcome = error::too_large;
    wanted->head.size = 0;
  }
  if (!wants_request) ++unread_replies_;
  wanted->payload = {};
  queued_.push_back(*wanted);
}

void group_host::take_span(const entry& from) {
  byte_view payload = from.data;
  if (const auto end = ae::take<span_end>(payload)) {
    node_.owner().report_span(node_.kind_of(index_, from.head.server), from.head, *end);
  }
}

void group_host::take_log(group_rings& rings, const entry& from) {
  if (from.head.size > log_limit) return;
  if (std::optional<bytes> text = rings.payload_of(from)) {
    node_.owner().report_log(from.head.client, text->span());
  }
}

void group_host::end_requests(const caller* dead, micros now) {
  first_deadline_ = never;
  for (owning_list<delivery>* stage : {&queued_, &offered_, &serving_}) {
    for (delivery& each : *stage) {
      if (each.back.to == nullptr) continue;
      if (dead != nullptr ? each.back.to != dead : each.head.deadline > now) {
        first_deadline_ = std::min(first_deadline_, each.head.deadline);
        continue;
      }
      // A fetch runs to its end, as the group has set memory aside.
      const bool is_being_fetched =
          stage == &offered_ || (stage == &queued_ && each.head.address != 0);
      // A procedure runs on, and may still be reading what it was lent.
      const bool is_borrowing = stage == &serving_ && each.loans.bits() != 0;
      each.finish(dead != nullptr ? error::crashed : error::timeout);
      if (!is_being_fetched && !is_borrowing) extract(each);
    }
  }
}

void group_host::abandon(const caller& dead) { end_requests(&dead, 0); }

void group_host::inject_crash() {
  if (rings_ && !node_.is_ending()) crash(fault::injected, 0);
}

void group_host::end_life() {
  rings_.reset();
  awaited_.clear();
  open_calls_ = 0;
  unread_replies_ = 0;
  charged_ = 0;
  node_.abandon(*this);
}

void group_host::crash(fault cause, std::uint32_t instance) {
  const bool is_kernel = row().is_kernel != 0;
  node_.machine().stop_group(index_);
  if (is_kernel) node_.note_ending();
  node_.owner().report_crash(cause, index_, instance);
  if (rings_) past_lives_.add_past(rings_->metrics());
  ++restarts_;
  end_life();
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
  restart_delay_ =
      std::min(std::max(2 * restart_delay_, first_restart_delay), row().backoff_ms * millisecond);
  started_at_ = now + restart_delay_;
}

}  // namespace ae::kernel
