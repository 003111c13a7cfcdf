#ifndef AE_PORTS_LINUX_GROUP_LANE_END_HPP
#define AE_PORTS_LINUX_GROUP_LANE_END_HPP

#include <cstdint>
#include <optional>

#include "base/list.hpp"
#include "group/draft.hpp"
#include "ports/linux/group/buffer_pool.hpp"
#include "ports/linux/group_abi.hpp"

namespace ae::linux_port {

constexpr std::uint64_t session_of(life client, life server) {
  return (std::uint64_t{client} << 32U) | server;
}

// The range, if all of it is inside `memory`.
std::optional<byte_view> part_of(byte_view memory, std::uint64_t offset, std::size_t size);

// What this group remembers of an entry that it has made.
class receipt : public listed {
 public:
  explicit receipt(const entry_head& of) : deadline(of.deadline), id(of.id) {}
  virtual ~receipt() = default;

  // Whether the entry points at memory that lasts only as long as this.
  virtual bool keeps_payload() const { return false; }

  micros deadline;
  std::uint32_t id;
  std::uint32_t sequence = 0;  // Its place in the lane.
};

// The whole of an entry, for one that must wait or has a large payload.
class parcel final : public receipt, wire::lender {
 public:
  explicit parcel(const entry_head& of) : receipt(of), head(of) {}
  ~parcel() override;

  bool keeps_payload() const override { return block_ != nullptr; }
  // Writes its whole payload, until it is sent.
  void copy_payload(std::span<std::uint8_t> to) const;

  entry_head head;

 private:
  friend class lane_end;

  bool lend(std::size_t at, byte_view run) override;

  bytes data_;
  std::uint32_t loan_count_ = 0;
  void* block_ = nullptr;  // In the arena.
  allocator* arena_ = nullptr;
  buffer_pool* buffers_ = nullptr;
};

// An entry from the other group. The head is a copy, and the views have been checked.
struct arrival {
  entry_head head;
  std::optional<byte_view> payload;  // Nothing if the entry points out of bounds.
  byte_view loans;

  bool is_inline() const { return head.size <= lane_entry::inline_limit; }
};

// One end of a pair of lanes. It works on copies and its own counters, so nothing that the other
// end writes, at any moment, can take it out of bounds.
class lane_end {
 public:
  lane_end(lane& ours, const pair_view& pair);

  // Null while there is nobody there.
  void face(const lane* theirs) { theirs_ = theirs; }
  bool is_other_end_in(std::uint64_t session) const;
  // Counts from zero again. What was sent stays in `sent`.
  void begin_session(std::uint64_t session);
  bool is_open() const { return session_ != 0 && is_other_end_in(session_); }

  // Encodes an entry straight into the lane, and keeps nothing of it. False if it must be posted
  // instead, as its payload is large or it would have to wait.
  bool try_write(const entry_head& head, const group::draft& payload);
  // Adds an entry to those that wait. False if its payload found no room.
  bool post(const entry_head& head, const group::draft& payload, buffer_pool* buffers = nullptr);
  bool can_flush() { return !waiting.empty() && has_room(); }
  // Moves what waits into the lane, and so into `sent`.
  void flush();
  bool has_been_read(const receipt& each) const;
  bool has_all_been_read() const { return !is_open() || observe(theirs_->read) == written_; }

  // A counter that makes no sense counts as nothing to read.
  std::uint32_t unread() const;
  // An inline payload is valid until `finish_reading`.
  arrival read();
  void finish_reading();

  void set_asleep(bool is_asleep) { publish(ours_.is_asleep, is_asleep ? 1U : 0U); }
  // False if it had said so already.
  bool announce_empty(gate_turn turn);
  // False if this group has written over its own counters.
  bool is_intact() const;
  // Whether any entry has come or gone since this was last asked.
  bool take_traffic() { return std::exchange(has_traffic_, false); }

 private:
  bool is_other_end_asleep() const;
  bool has_room();
  void publish_written();

  lane& ours_;
  const lane* theirs_ = nullptr;
  sys::doorbell other_end_;
  const gate& gate_;
  allocator arena_;
  std::uint64_t session_ = 0;
  std::uint32_t written_ = 0;
  std::uint32_t read_ = 0;
  std::uint32_t published_read_ = 0;
  std::uint32_t their_read_ = 0;  // When last looked at.
  bool has_traffic_ = false;

 public:
  owning_list<parcel> waiting;
  owning_list<receipt> sent;
};

}  // namespace ae::linux_port

#endif
