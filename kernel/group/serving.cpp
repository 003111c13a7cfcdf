// The calls that a group is sent.

#include <utility>

#include "group/runtime.hpp"

namespace ae::group {
namespace {

// Well under the calls that one client may have open, which on Linux include these.
constexpr std::uint32_t overdue_limit = 1024;

// The kernel leaves a request's client out, so one that names its client began in this group.
bool is_local(const letter& request) { return request.head.client != 0; }

context context_of(const entry_head& request) {
  return {request.server, request.traced, request.deadline};
}

}  // namespace

void runtime::accept(request incoming) {
  incoming->arrived = scheduler_.now();
  shared().metrics.note_arrival();
  inbox_.push_back(*incoming.release());
  ++inbox_size_;
}

void runtime::note_running(running_procedure& procedure) {
  running_.insert_sorted(procedure, &running_procedure::deadline);
}

// A procedure may outlive its deadline, but not at the cost of calls that somebody waits for.
void runtime::stop_overdue() {
  while (has_overdue() && (running_count() > overdue_limit || is_memory_short())) {
    running_procedure& oldest = running_.front();
    scheduler_.enter(context_of(oldest.serving->head));
    if (!std::exchange(has_stopped_any_, true)) {
      log("(stopping procedures that are past their deadline, to make room)");
    }
    reply(*oldest.serving, error::timeout);
    oldest.coroutine.destroy();
  }
}

micros runtime::next_overdue() {
  return running_count() > overdue_limit ? running_.front().deadline : never;
}

void runtime::serve_next() {
  if (has_overdue()) stop_overdue();
  request next = extract(inbox_.front());
  const entry_head& head = next->head;
  const instance* server = find_instance(head.server);
  const procedure_type* procedure = server != nullptr ? server->find(head.procedure) : nullptr;
  const bool are_others_running = running_count() > 0;
  --inbox_size_;
  if (head.deadline <= scheduler_.now()) {
    reply(*next, error::timeout);
  } else if (procedure == nullptr) {
    reply(*next, error::incompatible);
  } else if (are_others_running && is_memory_short(head.is_alone != 0)) {
    reply(*next, error::busy);
  } else {
    scheduler_.enter(context_of(head));
    procedure->serve(server->self, std::move(next));
  }
}

void runtime::reply(const letter& to, status outcome, const draft* result) {
  const micros now = scheduler_.read_clock();
  if (now >= to.head.deadline) outcome = error::timeout;
  if (!outcome.ok()) result = nullptr;
  if (to.is_from_peer()) {
    outcome = to.peer->answer(outcome, result);
  } else if (is_local(to)) {
    outcome = answer_locally(to.head, outcome, result);
  } else {
    outcome = channel_.reply(to.head.id, outcome, result);
  }
  shared().metrics.note_answer(outcome, now - to.arrived);
}

status runtime::answer_locally(const entry_head& request, status outcome, const draft* result) {
  std::unique_ptr<letter> encoded;
  if (result != nullptr) {
    encoded = letter::of(request, *result);
    if (!encoded) outcome = error::too_large;
  }
  take_reply(request.id, outcome, std::move(encoded));
  return outcome;
}

}  // namespace ae::group
