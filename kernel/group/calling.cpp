// The calls that a group makes.

#include <algorithm>

#include "group/mapping.hpp"
#include "group/runtime.hpp"

namespace ae::group {
namespace {

constexpr micros default_call_limit = 5 * second;

call_record record_between(const context& caller, const context& callee, std::uint32_t procedure,
                           micros began) {
  return {.began = began,
          .deadline = callee.deadline,
          .client = caller.instance,
          .server = callee.instance,
          .procedure = procedure,
          .parent = caller.serving.span,
          .traced = callee.serving};
}

entry_head head_of(const call_record& call) {
  return {.client = call.client,
          .server = call.server,
          .procedure = call.procedure,
          .traced = call.traced,
          .deadline = call.deadline};
}

}  // namespace

inline micros runtime::deadline_for(const target& to, micros now) const {
  const micros inherited = scheduler_.current().deadline;
  if (inherited == context::no_deadline) return after(now, to.limit.value_or(default_call_limit));
  return to.limit ? std::min(inherited, after(now, *to.limit)) : inherited;
}

// Numbers a new call.
span_ids runtime::next_span() {
  const std::uint32_t trace = scheduler_.current().serving.trace;
  const std::uint32_t span = std::max<std::uint32_t>(shared().kernel.span_base + ++last_id_, 1);
  return {trace != 0 ? trace : span, span};
}

void runtime::report_start(const entry_head& request) {
  if (!is_tracing()) return;
  entry_head head = request;
  head.kind = entry_kind::call_began;
  channel_.report(head);
}

void runtime::report_end(const call_record& call, status outcome) {
  entry_head head = head_of(call);
  head.kind = entry_kind::call_ended;
  head.outcome = outcome;
  const span_end end{.parent = call.parent, .duration = scheduler_.now() - call.began};
  channel_.report(head, bytes_of(end));
}

call_record runtime::record_of(const direct_call& call) const {
  return record_between(call.outer, scheduler_.current(), call.procedure, call.began);
}

void runtime::begin_span(direct_call& call, std::uint32_t procedure) {
  context callee = scheduler_.current();
  callee.serving = next_span();
  scheduler_.enter(callee);
  call.procedure = procedure;
  call.has_span = true;
  report_start(head_of(record_of(call)));
}

void runtime::end_span(const direct_call& call, status outcome) {
  report_end(record_of(call), outcome);
}

const void* runtime::enter_direct(const target& to, std::uint32_t procedure, direct_call& call) {
  // It must not overtake a queued call, which it could not do from another group.
  if (to.local == nullptr || !inbox_.empty()) return nullptr;
  // Nor may it run on a fiber's stack, which is sized for the caller alone.
  if (scheduler_.is_on_fiber()) return nullptr;
  const procedure_type* found = to.local->find(procedure);
  if (found == nullptr || found->direct == nullptr) return nullptr;
  const micros now = scheduler_.read_clock();
  const micros deadline = deadline_for(to, now);
  if (deadline <= now) return nullptr;
  call.outer = scheduler_.current();
  call.began = now;
  scheduler_.enter({to.server, scheduler_.current().serving, deadline});
  shared().metrics.note_arrival();
  if (is_tracing()) begin_span(call, procedure);
  return found->direct;
}

bool runtime::leave_direct(const direct_call& call, error reason) {
  const micros now = scheduler_.read_clock();
  const bool is_in_time = now < scheduler_.current().deadline;
  const status outcome = is_in_time ? reason : error::timeout;
  shared().metrics.note_answer(outcome, now - call.began);
  if (call.has_span) end_span(call, outcome);
  scheduler_.enter(call.outer);
  return is_in_time;
}

std::unique_ptr<open_call> runtime::begin_call(const target& to, std::uint32_t procedure,
                                               const draft& arguments) {
  const micros now = scheduler_.read_clock();
  if (!open_.empty() && is_memory_short()) return nullptr;
  const context callee{to.server, next_span(), deadline_for(to, now)};
  auto call =
      std::make_unique<open_call>(record_between(scheduler_.current(), callee, procedure, now));
  entry_head request = head_of(*call);
  request.loans = to.loans;
  request.id = call->id = last_id_;
  const status sent = call->deadline <= now ? error::timeout : send(to, request, arguments);
  if (sent.ok()) {
    open_.insert_sorted<micros>(*call, &open_call::deadline);
  } else {
    finish(*call, sent);
  }
  return call;
}

status runtime::send(const target& to, const entry_head& request, const draft& arguments) {
  if (may_have_peers && to.peer != nullptr) return to.peer->send(request, arguments);
  if (to.local != nullptr) {
    std::unique_ptr<letter> queued = letter::of(request, arguments);
    if (!queued) return error::too_large;
    report_start(request);
    accept(std::move(queued));
    return {};
  }
  if constexpr (port::maps_pages) {
    if (const std::uint8_t loan = port::lend_message(to.server, arguments); loan != 0) {
      entry_head head = request;
      head.loans = loan;
      channel_.send(head);
      return {};
    }
  }
  return channel_.send(request, arguments) ? status() : error::too_large;
}

void runtime::take_reply(std::uint32_t id, status outcome, std::unique_ptr<letter> reply) {
  open_call* call = open_.find([&](const open_call& each) { return each.id == id; });
  if (call == nullptr) return;
  if (call->deadline <= scheduler_.now()) return finish(*call, error::timeout);
  call->reply.swap(reply);
  finish(*call, outcome);
}

void runtime::finish(open_call& call, status outcome) {
  call.unlist();
  call.outcome = outcome;
  if (is_tracing()) report_end(call, outcome);
  scheduler_.complete(call);
}

}  // namespace ae::group
