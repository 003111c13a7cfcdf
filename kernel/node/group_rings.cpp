#include "node/group_rings.hpp"

#include <algorithm>
#include <cstddef>

namespace ae::kernel {

group_rings::group_rings(port& machine, std::uint32_t group)
    : machine_(machine),
      group_(group),
      mailbox_(machine.start_group(group)),
      ours_{.span_base = machine.random()} {}

void group_rings::push(const entry_head& head, byte_view payload) {
  entry outgoing{.head = head};
  if (payload.size() <= entry::inline_limit) std::ranges::copy(payload, outgoing.data.begin());
  const std::size_t slot = ours_.written++ % mailbox::to_group_slots;
  write_payload(mailbox_ + offsetof(mailbox, to_group) + (slot * sizeof(entry)),
                bytes_of(outgoing));
}

bool group_rings::run_turn(bool is_tracing) {
  ours_.tracing = is_tracing ? 1 : 0;
  // Writing would wake a group that runs alongside.
  if (std::exchange(published_, ours_) != ours_) {
    write_payload(mailbox_ + offsetof(mailbox, kernel), bytes_of(ours_));
  }
  const bool yielded = machine_.run_group(group_);
  read(mailbox_ + offsetof(mailbox, group), writable_bytes_of(theirs_));
  if (theirs_.written - ours_.read > mailbox::to_kernel_slots ||
      ours_.written - theirs_.read > mailbox::to_group_slots) {
    is_corrupt_ = true;
  }
  return yielded;
}

std::optional<entry> group_rings::pop() {
  if (is_corrupt_ || ours_.read == theirs_.written) return std::nullopt;
  const std::size_t slot = ours_.read++ % mailbox::to_kernel_slots;
  entry incoming;
  if (!read(mailbox_ + offsetof(mailbox, to_kernel) + (slot * sizeof(entry)),
            writable_bytes_of(incoming))) {
    return std::nullopt;
  }
  return incoming;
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
