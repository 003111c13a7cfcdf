#include "group/kernel_channel.hpp"

#include <cstring>

namespace ae::group {

std::unique_ptr<letter> kernel_channel::receive() {
  while (mailbox_.group.read != observe(mailbox_.kernel.written)) {
    const entry& next = mailbox_.to_group[mailbox_.group.read % mailbox::to_group_slots];
    std::unique_ptr<letter> arrived;
    if (next.head.size <= entry::inline_limit) {
      arrived = letter::blank(next.head, next.head.size);
      if (!arrived) fail(fault::out_of_memory);
      std::memcpy(arrived->room(), next.data.data(), next.head.size);
    } else if (next.head.address != 0) {
      arrived = letter::around(static_cast<std::uintptr_t>(next.head.address));
      arrived->head = next.head;
    } else {
      fetch(next.head);
    }
    publish(mailbox_.group.read, mailbox_.group.read + 1);
    if (arrived) return arrived;
  }
  return nullptr;
}

// The kernel always sends a fetched entry again, and its address brings the letter back.
void kernel_channel::fetch(const entry_head& offer) {
  letter* blank = letter::blank(offer, offer.size).release();
  const bool is_request = offer.kind == entry_kind::request;
  send({.kind = is_request ? entry_kind::fetch_request : entry_kind::fetch_reply,
        .id = offer.id,
        .address = blank != nullptr ? reinterpret_cast<std::uintptr_t>(blank->room()) : 0});
}

bool kernel_channel::send(const entry_head& head, const draft& payload) {
  if (payload.size() <= entry::inline_limit && waiting_.empty() && has_room()) {
    entry& outgoing = next_slot(head);
    outgoing.head.size = static_cast<std::uint32_t>(payload.size());
    payload.write(outgoing.data.data());
    publish(mailbox_.group.written, mailbox_.group.written + 1);
    return true;
  }
  letter* later = letter::of(head, payload).release();
  if (later == nullptr) return false;
  waiting_.push_back(*later);
  waiting_bytes_ += sizeof(letter) + payload.size();
  push_waiting();
  return true;
}

void kernel_channel::send(const entry_head& head) {
  if (!send(head, draft())) fail(fault::out_of_memory);
}

status kernel_channel::reply(std::uint32_t id, status outcome, const draft* result) {
  entry_head head{.kind = entry_kind::reply, .outcome = outcome, .id = id};
  if (result != nullptr) {
    if (send(head, *result)) return outcome;
    head.outcome = error::too_large;
  }
  send(head);
  return head.outcome;
}

bool kernel_channel::report(const entry_head& head, byte_view payload) {
  return waiting_bytes_ <= report_budget_ && send(head, draft(payload));
}

void kernel_channel::flush() {
  const std::uint32_t read = observe(mailbox_.kernel.read);
  while (first_lent_ != read) lent_[first_lent_++ % lent_.size()].reset();
  if (!waiting_.empty()) push_waiting();
}

bool kernel_channel::has_room() const {
  return mailbox_.group.written - first_lent_ < mailbox::to_kernel_slots;
}

entry& kernel_channel::next_slot(const entry_head& head) {
  entry& outgoing = mailbox_.to_kernel[mailbox_.group.written % mailbox::to_kernel_slots];
  outgoing.head = head;
  return outgoing;
}

void kernel_channel::push_waiting() {
  while (!waiting_.empty() && has_room()) {
    std::unique_ptr<letter> next = extract(waiting_.front());
    const byte_view payload = next->payload();
    waiting_bytes_ -= sizeof(letter) + payload.size();
    entry& outgoing = next_slot(next->head);
    if (payload.size() <= entry::inline_limit) {
      std::memcpy(outgoing.data.data(), payload.data(), payload.size());
    } else {
      outgoing.head.address = reinterpret_cast<std::uintptr_t>(payload.data());
      lent_[mailbox_.group.written % lent_.size()].swap(next);
    }
    publish(mailbox_.group.written, mailbox_.group.written + 1);
  }
}

}  // namespace ae::group
