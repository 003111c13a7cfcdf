#include "group/runtime.hpp"

#include <algorithm>

#include "group/entry.hpp"
#include "group/lending.hpp"
#include "group/mapping.hpp"
#include "libc/heap.hpp"

namespace ae::group {

alignas(runtime) std::byte runtime_storage[sizeof(runtime)];

runtime::runtime(const group_spec& spec, std::uint32_t memory)
    : spec_(spec), channel_(memory / 16), scheduler_(channel_.shared().group) {}

// Calls are refused from here on, so that a flood of them does not end the group.
// A caller's only call may go further, so that another's flood does not shut it out.
bool runtime::is_memory_short(bool is_alone) {
  return heap_in_use().now > heap_size() - (heap_size() / (is_alone ? 8 : 4));
}

void runtime::turn(micros now) {
  channel_.flush();
  scheduler_.begin_turn(now);
  if (!instances_) start_instances();

  if (has_overdue()) stop_overdue();
  take_arrivals();
  while (!open_.empty() && open_.front().deadline <= scheduler_.now()) {
    finish(open_.front(), error::timeout);
  }
  scheduler_.wake_sleepers();

  // The clock was last read at the turn's start, or after the constructors, so it gets somewhere.
  for (bool may_step = has_work() && scheduler_.count_step(); may_step;
       may_step = has_work() && scheduler_.take_step()) {
    step();
  }
  scheduler_.enter({});
  report_dropped_lines();
  shared().metrics.heap = heap_in_use();
  shared().group.wake_at = next_due();
}

// Requests and coroutines alternate, across turns too, so that neither kind starves the other.
// A step runs only one, as two long ones in a row would look to the watchdog like a stuck group.
void runtime::step() {
  const bool resumes = inbox_.empty() || (is_coroutine_next_ && scheduler_.has_ready());
  resumes ? scheduler_.resume_next() : serve_next();
  is_coroutine_next_ = !resumes && scheduler_.has_ready();
}

// Work stops while the ring is backed up, so that a chatty group cannot bury itself.
bool runtime::has_work() const {
  return !channel_.is_backed_up() && (!inbox_.empty() || scheduler_.has_ready());
}

micros runtime::next_due() {
  if (channel_.is_backed_up() || !inbox_.empty()) return 0;
  const micros first_deadline = open_.empty() ? never : open_.front().deadline;
  return std::min(std::min(scheduler_.next_due(), next_overdue()), first_deadline);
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
    each.procedures = each.spec->service->procedures;
    constructing_ = nullptr;
    each.spec->service->start(each.self);
  }
  scheduler_.read_clock();
}

const instance_spec& runtime::constructing() const {
  // A service's class was used as an ordinary one.
  if (constructing_ == nullptr) fail(fault::aborted);
  return *constructing_;
}

const instance* runtime::find_instance(std::uint32_t id) const {
  for (const instance& each : instances()) {
    if (each.spec->id == id) return &each;
  }
  return nullptr;
}

target runtime::target_of(std::uint32_t server) const {
  if (const instance* local = find_instance(server)) return {.server = server, .local = local};
  return {.server = server, .peer = has_peers() ? peers_->server_of(server) : nullptr};
}

void runtime::take_arrivals() {
  while (std::unique_ptr<letter> next = channel_.receive()) {
    const bool is_reply = next->head.kind == entry_kind::reply;
    if (has_peers() && is_reply) peers_->note_kernel_reply(next->head.id);
    take(std::move(next));
  }
  if (!has_peers()) return;
  constexpr std::uint32_t busy_inbox = 16;
  list<letter> arrived;
  peers_->collect(arrived, inbox_size_ >= busy_inbox);
  for (letter& each : arrived) take(extract(each));
}

void runtime::take(std::unique_ptr<letter> arrived) {
  const entry_head& head = arrived->head;
  if constexpr (port::maps_pages) {
    if (head.loans != 0) arrived->peer = port::borrow_message(head, channel_);
  }
  if (head.kind == entry_kind::request) return accept(std::move(arrived));
  take_reply(head.id, head.outcome, std::move(arrived));
}

void runtime::log(std::string_view line) {
  const entry_head head{.kind = entry_kind::log, .client = scheduler_.current().instance};
  const byte_view text{reinterpret_cast<const std::uint8_t*>(line.data()), line.size()};
  if (!channel_.report(head, text)) has_dropped_lines_ = true;
}

void runtime::report_dropped_lines() {
  if (!has_dropped_lines_ || channel_.is_backed_up()) return;
  has_dropped_lines_ = false;
  log("(some log lines were dropped: too many at once)");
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

}  // namespace ae::group
