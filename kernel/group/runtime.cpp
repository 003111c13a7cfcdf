#include "group/runtime.hpp"

#include <algorithm>

#include "group/entry.hpp"
#include "group/lending.hpp"
#include "group/mapping.hpp"
#include "libc/heap.hpp"

namespace ae::group {
namespace {

constexpr micros default_call_limit = 5 * second;
constexpr std::uint32_t busy_inbox = 16;
// Well under the calls that one client may have open, which on Linux include these.
constexpr std::uint32_t overdue_limit = 1024;

// The kernel leaves a request's client out, so one that names its client began in this group.
bool is_local(const letter& request) { return request.head.client != 0; }

// Calls are refused from here on, so that a flood of them does not end the group.
// A caller's only call may go further, so that another's flood does not shut it out.
bool is_memory_short(bool is_alone = false) {
  return heap_in_use().now > heap_size() - (heap_size() / (is_alone ? 8 : 4));
}

}  // namespace

runtime::runtime(const group_spec& spec, std::uint32_t memory)
    : spec_(spec), channel_(memory / 16), scheduler_(channel_.shared().group) {}

void runtime::turn() {
  channel_.flush();
  scheduler_.begin_turn();
  if (!instances_) start_instances();

  stop_overdue();
  const micros now = port::now();
  while (std::unique_ptr<letter> next = channel_.receive()) {
    const bool is_reply = next->head.kind == entry_kind::reply;
    if (has_peers() && is_reply) peers_->note_kernel_reply(next->head.id);
    take(std::move(next));
  }
  if (has_peers()) {
    list<letter> arrived;
    peers_->collect(arrived, inbox_size_ >= busy_inbox);
    for (letter& each : arrived) take(extract(each));
  }
  while (!open_.empty() && open_.front().deadline <= now) finish(open_.front(), error::timeout);
  scheduler_.wake_sleepers(now);

  // Work stops while the ring is backed up, so that a chatty group cannot bury itself.
  while (!channel_.is_backed_up() && scheduler_.take_step()) {
    const bool has_served = serve_next();
    if (!scheduler_.resume_next() && !has_served) break;
  }
  scheduler_.enter({});
  report_dropped_lines();
  shared().metrics.heap = heap_in_use();

  micros first_deadline = open_.empty() ? never : open_.front().deadline;
  if (running_count() > overdue_limit) {
    first_deadline = std::min(first_deadline, running_.front().deadline);
  }
  const bool has_work = channel_.is_backed_up() || !inbox_.empty();
  shared().group.wake_at = has_work ? 0 : std::min(scheduler_.next_due(), first_deadline);
}

void runtime::start_instances() {
  instances_ = std::make_unique<instance[]>(spec_.count);
  for (std::uint32_t index = 0; index < spec_.count; ++index) {
    instances_[index].spec = &spec_.instances[index];
  }
  port::run_static_constructors();
  for (instance& each : instances()) {
    scheduler_.enter({.instance = each.spec->id});
    constructing_ = each.spec;
    each.self = each.spec->service->create();
    constructing_ = nullptr;
    each.spec->service->start(each.self);
  }
}

const instance_spec& runtime::constructing() const {
  // A service's class was used as an ordinary one.
  if (constructing_ == nullptr) fail(fault::aborted);
  return *constructing_;
}

target runtime::target_of(std::uint32_t server) const {
  for (const instance& each : instances()) {
    if (each.spec->id == server) return {.server = server, .local = &each};
  }
  return {.server = server, .peer = has_peers() ? peers_->server_of(server) : nullptr};
}

micros runtime::deadline_for(const target& to, micros now) const {
  const micros inherited = scheduler_.current().deadline;
  if (inherited == context::no_deadline) return after(now, to.limit.value_or(default_call_limit));
  return std::min(inherited, after(now, to.limit.value_or(never)));
}

call_record runtime::record_call(const target& to, std::uint32_t procedure, micros now) {
  const context& current = scheduler_.current();
  const std::uint32_t span = std::max<std::uint32_t>(shared().kernel.span_base + ++last_id_, 1);
  return {.head = {.kind = entry_kind::request,
                   .loans = to.loans,
                   .id = last_id_,
                   .client = current.instance,
                   .server = to.server,
                   .procedure = procedure,
                   .traced = {current.serving.trace != 0 ? current.serving.trace : span, span},
                   .deadline = deadline_for(to, now)},
          .parent = current.serving.span,
          .began = now};
}

void runtime::report_start(const entry_head& request) {
  if (shared().kernel.tracing == 0) return;
  entry_head head = request;
  head.kind = entry_kind::call_began;
  channel_.report(head);
}

void runtime::report_end(const call_record& call, status outcome, micros now) {
  if (shared().kernel.tracing == 0) return;
  entry_head head = call.head;
  head.kind = entry_kind::call_ended;
  head.outcome = outcome;
  const span_end end{.parent = call.parent, .duration = now - call.began};
  channel_.report(head, bytes_of(end));
}

procedure_type::erased_function runtime::enter_direct(const target& to, std::uint32_t procedure,
                                                      direct_call& call) {
  // It must not overtake a queued call, which it could not do from another group.
  if (to.local == nullptr || to.local->self == nullptr || !inbox_.empty()) return nullptr;
  // Nor may it run on a fiber's stack, which is sized for the caller alone.
  if (scheduler_.is_on_fiber()) return nullptr;
  const procedure_type* found = to.local->find(procedure);
  if (found == nullptr || found->direct == nullptr) return nullptr;
  call.record = record_call(to, procedure, port::now());
  const entry_head& head = call.record.head;
  if (head.deadline <= call.record.began) return nullptr;
  report_start(call.record.head);
  shared().metrics.note_arrival();
  call.outer = scheduler_.enter({head.server, head.traced, head.deadline});
  return found->direct();
}

bool runtime::leave_direct(const direct_call& call, status outcome) {
  const micros now = port::now();
  const bool is_in_time = now < scheduler_.enter(call.outer).deadline;
  if (!is_in_time) outcome = error::timeout;
  shared().metrics.note_answer(outcome, now - call.record.began);
  report_end(call.record, outcome, now);
  return is_in_time;
}

std::unique_ptr<open_call> runtime::begin_call(const target& to, std::uint32_t procedure,
                                               const draft& arguments) {
  if (!open_.empty() && is_memory_short()) return nullptr;
  auto call = std::make_unique<open_call>();
  call->record = record_call(to, procedure, port::now());
  call->deadline = call->record.head.deadline;
  const bool is_late = call->deadline <= call->record.began;
  if (const status sent = is_late ? error::timeout : send(to, call->record, arguments); sent.ok()) {
    open_.insert_sorted(*call, &open_call::deadline);
  } else {
    finish(*call, sent);
  }
  return call;
}

status runtime::send(const target& to, const call_record& call, const draft& arguments) {
  if (may_have_peers && to.peer != nullptr) return to.peer->send(call.head, arguments);
  if constexpr (port::maps_pages) {
    entry_head head = call.head;
    head.loans = to.local == nullptr ? port::lend_message(to.server, arguments) : 0;
    if (head.loans != 0) {
      channel_.send(head);
      return {};
    }
  }
  std::optional<bytes> payload = arguments.to_bytes();
  if (!payload) return error::too_large;
  if (to.local == nullptr) {
    channel_.send(call.head, std::move(*payload));
    return {};
  }
  request queued{new (std::nothrow) letter()};
  if (!queued) return error::busy;
  report_start(call.head);
  queued->head = call.head;
  queued->payload = std::move(*payload);
  accept(std::move(queued));
  return {};
}

void runtime::take(std::unique_ptr<letter> arrived) {
  if constexpr (port::maps_pages) {
    if (arrived->head.loans != 0) arrived->peer = port::borrow_message(arrived->head, channel_);
  }
  if (arrived->head.kind == entry_kind::request) return accept(std::move(arrived));
  take_reply(arrived->head.id, arrived->head.outcome, std::move(arrived->payload));
}

void runtime::accept(request incoming) {
  incoming->arrived = port::now();
  shared().metrics.note_arrival();
  inbox_.push_back(*incoming.release());
  ++inbox_size_;
}

void runtime::note_running(running_procedure& procedure) {
  running_.insert_sorted(procedure, &running_procedure::deadline);
}

// A procedure may outlive its deadline, but not at the cost of calls that somebody waits for.
void runtime::stop_overdue() {
  while (!running_.empty() && (running_count() > overdue_limit || is_memory_short()) &&
         running_.front().deadline <= port::now()) {
    running_procedure& oldest = running_.front();
    const entry_head& head = oldest.serving->head;
    scheduler_.enter({head.server, head.traced, head.deadline});
    if (!std::exchange(has_stopped_any_, true)) {
      log("(stopping procedures that are past their deadline, to make room)");
    }
    reply(*oldest.serving, error::timeout);
    oldest.coroutine.destroy();
  }
}

bool runtime::serve_next() {
  if (inbox_.empty()) return false;
  stop_overdue();
  request next = extract(inbox_.front());
  const entry_head& head = next->head;
  const instance* server = target_of(head.server).local;
  const procedure_type* procedure = server != nullptr ? server->find(head.procedure) : nullptr;
  const bool are_others_running = running_count() > 0;
  --inbox_size_;
  if (head.deadline <= port::now()) {
    reply(*next, error::timeout);
  } else if (procedure == nullptr) {
    reply(*next, error::incompatible);
  } else if (are_others_running && is_memory_short(head.is_alone != 0)) {
    reply(*next, error::busy);
  } else {
    scheduler_.enter({head.server, head.traced, head.deadline});
    procedure->serve(server->self, std::move(next));
  }
  return true;
}

void runtime::reply(const letter& to, status outcome, const draft* result) {
  const micros now = port::now();
  if (now >= to.head.deadline) outcome = error::timeout;
  if (!outcome.ok()) result = nullptr;
  if (to.peer)
    return shared().metrics.note_answer(to.peer->answer(outcome, result), now - to.arrived);

  std::optional<bytes> encoded = result != nullptr ? result->to_bytes() : bytes();
  if (!encoded) outcome = error::too_large;
  shared().metrics.note_answer(outcome, now - to.arrived);
  bytes payload = encoded ? std::move(*encoded) : bytes();
  if (is_local(to)) return take_reply(to.head.id, outcome, std::move(payload));
  channel_.send({.kind = entry_kind::reply, .outcome = outcome, .id = to.head.id},
                std::move(payload));
}

void runtime::take_reply(std::uint32_t id, status outcome, bytes result) {
  open_call* call = open_.find([&](const open_call& each) { return each.record.head.id == id; });
  if (call == nullptr) return;
  if (call->deadline <= port::now()) return finish(*call, error::timeout);
  finish(*call, outcome, std::move(result));
}

void runtime::finish(open_call& call, status outcome, bytes result) {
  call.unlist();
  call.outcome = outcome;
  call.result = std::move(result);
  report_end(call.record, outcome, port::now());
  scheduler_.complete(call);
}

void runtime::log(std::string_view line) {
  const entry_head head{.kind = entry_kind::log, .client = scheduler_.current().instance};
  const byte_view text{reinterpret_cast<const std::uint8_t*>(line.data()), line.size()};
  if (!channel_.report(head, text)) has_dropped_lines_ = true;
}

std::uint8_t* runtime::allocate_buffer(std::size_t size) {
  void* data = nullptr;
  if constexpr (port::lends) {
    data = port::allocate_buffer(size);
  } else {
    data = has_peers() ? peers_->allocate_buffer(size) : std::malloc(size);
  }
  if (data == nullptr) fail(fault::out_of_memory);
  return static_cast<std::uint8_t*>(std::memset(data, 0, size));
}

void runtime::release_buffer(std::uint8_t* data) {
  if constexpr (port::lends) return port::release_buffer(data);
  has_peers() ? peers_->release_buffer(data) : std::free(data);
}

void runtime::report_dropped_lines() {
  if (!has_dropped_lines_ || channel_.is_backed_up()) return;
  has_dropped_lines_ = false;
  log("(some log lines were dropped: too many at once)");
}

}  // namespace ae::group
