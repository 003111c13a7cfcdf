#ifndef AE_NODE_GROUPS_GROUP_RINGS_HPP
#define AE_NODE_GROUPS_GROUP_RINGS_HPP

#include <cstdint>
#include <optional>

#include "base/mailbox.hpp"
#include "node/port.hpp"

namespace ae::kernel {

// The kernel's end of one life of a group's mailbox. It works on copies and its own counters, so
// nothing that the group writes, at any moment, can take it out of bounds.
class group_rings {
 public:
  group_rings(port& machine, std::uint32_t group);

  void renumber(std::uint32_t group) { group_ = group; }
  bool has_room() const { return ours_.written - theirs_.read < mailbox::to_group_slots; }
  // Sends a small payload inline, and only the head of any other.
  void push(const entry_head& head, byte_view payload);

  // Runs the group, then reads its counters. False if it crashed.
  [[gnu::always_inline]] bool run_turn(bool is_tracing);
  // Null if there is none. It is valid until the next `pop` or `push`.
  const entry* pop();

  // The payload of an entry from `pop`. Nothing if memory is short or the address is bad.
  std::optional<bytes> payload_of(const entry& from);
  void write_payload(std::uint64_t address, byte_view payload);

  group_metrics metrics();
  const group_counters& counters() const { return theirs_; }
  bool has_unread() const { return ours_.written != theirs_.read; }
  bool has_unpublished() const { return ours_ != published_; }
  // Once true, the group has given a counter or an address that no sound group would.
  bool is_corrupt() const { return is_corrupt_; }

 private:
  void publish_counters();
  bool read(std::uint64_t address, std::span<std::uint8_t> to);

  port& machine_;
  std::uint32_t group_;
  std::uintptr_t mailbox_;
  mailbox* in_reach_;  // Or null, and the port copies.
  kernel_counters ours_;
  kernel_counters published_;
  group_counters theirs_;
  entry copy_;  // Of the one that is on its way in or out.
  bool is_corrupt_ = false;
};

}  // namespace ae::kernel

#endif
