#include "group/kernel_channel.hpp"

#include <algorithm>
#include <optional>

namespace ae::group {

std::unique_ptr<letter> kernel_channel::receive() {
  while (mailbox_.group.read != observe(mailbox_.kernel.written)) {
    const entry next = mailbox_.to_group[mailbox_.group.read % mailbox::to_group_slots];
    publish(mailbox_.group.read, mailbox_.group.read + 1);
    const std::size_t size = next.head.size;
    const bool is_inline = size <= entry::inline_limit;
    if (!is_inline && next.head.address == 0) {
      fetch(next.head);
      continue;
    }
    auto arrived = std::make_unique<letter>();
    arrived->head = next.head;
    if (is_inline) {
      if (!arrived->payload.resize(size)) fail(fault::out_of_memory);
      std::copy_n(next.data.begin(), size, arrived->payload.span().begin());
    } else {
      const auto address = static_cast<std::uintptr_t>(next.head.address);
      arrived->payload = bytes::adopt(reinterpret_cast<std::uint8_t*>(address), size);
    }
    return arrived;
  }
  return nullptr;
}

// The kernel always sends a fetched entry again, and its address brings the memory back.
void kernel_channel::fetch(const entry_head& offer) {
  std::optional<bytes> room = bytes::allocate(offer.size);
  const bool is_request = offer.kind == entry_kind::request;
  send({.kind = is_request ? entry_kind::fetch_request : entry_kind::fetch_reply,
        .id = offer.id,
        .address = room ? reinterpret_cast<std::uintptr_t>(room->release()) : 0});
}

void kernel_channel::send(const entry_head& head, bytes payload) {
  if (waiting_.empty() && has_room()) return push(head, payload);
  letter* later = waiting_.try_add();
  if (later == nullptr) fail(fault::out_of_memory);
  waiting_bytes_ += sizeof(letter) + payload.size();
  later->head = head;
  later->payload = std::move(payload);
}

bool kernel_channel::report(const entry_head& head, byte_view payload) {
  if (waiting_bytes_ > report_budget_) return false;
  std::optional<bytes> copied = bytes::copy(payload);
  if (copied) send(head, std::move(*copied));
  return copied.has_value();
}

void kernel_channel::flush() {
  const std::uint32_t read = observe(mailbox_.kernel.read);
  while (first_lent_ != read) lent_[first_lent_++ % lent_.size()] = {};
  while (!waiting_.empty() && has_room()) {
    const std::unique_ptr<letter> next = extract(waiting_.front());
    waiting_bytes_ -= sizeof(letter) + next->payload.size();
    push(next->head, next->payload);
  }
}

bool kernel_channel::has_room() const {
  return mailbox_.group.written - first_lent_ < mailbox::to_kernel_slots;
}

void kernel_channel::push(const entry_head& head, bytes& payload) {
  const std::size_t slot = mailbox_.group.written % mailbox::to_kernel_slots;
  entry& outgoing = mailbox_.to_kernel[slot];
  outgoing.head = head;
  outgoing.head.size = static_cast<std::uint32_t>(payload.size());
  if (payload.size() <= entry::inline_limit) {
    std::ranges::copy(payload.view(), outgoing.data.begin());
  } else {
    outgoing.head.address = reinterpret_cast<std::uintptr_t>(payload.view().data());
    lent_[slot] = std::move(payload);
  }
  publish(mailbox_.group.written, mailbox_.group.written + 1);
}

}  // namespace ae::group
