#include "node/groups/group_rings.hpp"

#include <cstddef>
#include <cstring>

namespace ae::kernel {

group_rings::group_rings(port& machine, std::uint32_t group)
    : machine_(machine),
      group_(group),
      mailbox_(machine.start_group(group)),
      in_reach_(machine.reach_mailbox(group, mailbox_)),
      ours_{.span_base = machine.random()} {}

void group_rings::push(const entry_head& head, byte_view payload) {
  const std::size_t inline_size = payload.size() <= entry::inline_limit ? payload.size() : 0;
  const std::size_t slot = ours_.written++ % mailbox::to_group_slots;
  entry& outgoing = in_reach_ != nullptr ? in_reach_->to_group[slot] : copy_;
  outgoing.head = head;
  if (inline_size != 0) std::memcpy(outgoing.data.data(), payload.data(), inline_size);
  if (in_reach_ != nullptr) return;
  write_payload(mailbox_ + offsetof(mailbox, to_group) + (slot * sizeof(entry)),
                bytes_of(copy_).first(sizeof head + inline_size));
}

bool group_rings::run_turn(bool is_tracing) {
  ours_.tracing = is_tracing ? 1 : 0;
  publish_counters();
  const bool yielded = machine_.run_group(group_);
  if (in_reach_ != nullptr) {
    theirs_ = in_reach_->group;
  } else {
    read(mailbox_ + offsetof(mailbox, group), writable_bytes_of(theirs_));
  }
  if (theirs_.written - ours_.read > mailbox::to_kernel_slots ||
      ours_.written - theirs_.read > mailbox::to_group_slots) {
    is_corrupt_ = true;
  }
  return yielded;
}

void group_rings::publish_counters() {
  if (in_reach_ != nullptr) {
    in_reach_->kernel = ours_;
  } else if (has_unpublished()) {  // Writing would wake a group that runs alongside.
    write_payload(mailbox_ + offsetof(mailbox, kernel), bytes_of(ours_));
  }
  published_ = ours_;
}

const entry* group_rings::pop() {
  if (is_corrupt_ || ours_.read == theirs_.written) return nullptr;
  const std::size_t slot = ours_.read++ % mailbox::to_kernel_slots;
  if (in_reach_ != nullptr) {
    // In halves, each of which is small enough to be copied without a call.
    copy_.head = in_reach_->to_kernel[slot].head;
    copy_.data = in_reach_->to_kernel[slot].data;
    return &copy_;
  }
  const std::uintptr_t address = mailbox_ + offsetof(mailbox, to_kernel) + (slot * sizeof(entry));
  return read(address, writable_bytes_of(copy_)) ? &copy_ : nullptr;
}

std::optional<bytes> group_rings::payload_of(const entry& from) {
  const std::size_t size = from.head.size;
  if (size <= entry::inline_limit) return bytes::copy(byte_view(from.data).first(size));
  std::optional<bytes> payload = bytes::allocate(size);
  if (payload && !read(from.head.address, payload->span())) return std::nullopt;
  return payload;
}

group_metrics group_rings::metrics() {
  group_metrics counted;
  read(mailbox_ + offsetof(mailbox, metrics), writable_bytes_of(counted));
  return counted;
}

void group_rings::write_payload(std::uint64_t address, byte_view payload) {
  const auto narrow = static_cast<std::uintptr_t>(address);
  if (narrow != address || !machine_.write_group(group_, narrow, payload)) is_corrupt_ = true;
}

bool group_rings::read(std::uint64_t address, std::span<std::uint8_t> to) {
  const auto narrow = static_cast<std::uintptr_t>(address);
  if (narrow != address || !machine_.read_group(group_, narrow, to)) is_corrupt_ = true;
  return !is_corrupt_;
}

}  // namespace ae::kernel
