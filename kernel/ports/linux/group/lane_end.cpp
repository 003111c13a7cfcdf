#include "ports/linux/group/lane_end.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace ae::linux_port {

std::optional<byte_view> part_of(byte_view memory, std::uint64_t offset, std::size_t size) {
  if (offset > memory.size() || size > memory.size() - offset) return std::nullopt;
  return memory.subspan(offset, size);
}

parcel::~parcel() {
  if (block_ == nullptr) return;
  arena_->release(block_);
  byte_view loans = data_.view();
  while (const auto each = take<lane_loan>(loans)) buffers_->unpin(each->from);
}

void parcel::copy_payload(std::span<std::uint8_t> to) const {
  byte_view loans = block_ != nullptr ? data_.view() : byte_view();
  const auto* from = block_ != nullptr ? static_cast<std::uint8_t*>(block_) : data_.view().data();
  std::copy_n(from, to.size(), to.begin());
  while (const auto each = take<lane_loan>(loans)) {
    std::ranges::copy(buffers_->bank().subspan(each->from, each->size), &to[each->at]);
  }
}

bool parcel::lend(std::size_t at, byte_view run) {
  const std::size_t used = data_.size();
  if (buffers_ == nullptr || used + sizeof(lane_loan) > lane_entry::inline_limit) return false;
  const std::optional<std::uint32_t> from = buffers_->pin(run);
  if (!from) return false;
  if (!data_.resize(used + sizeof(lane_loan))) {
    buffers_->unpin(*from);
    return false;
  }
  const lane_loan made{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(run.size()),
                       *from};
  std::memcpy(&data_.span()[used], &made, sizeof made);
  ++loan_count_;
  return true;
}

lane_end::lane_end(lane& ours, const pair_view& pair)
    : ours_(ours),
      other_end_(pair.other_end),
      gate_(*pair.gate),
      arena_(allocator_over(ours.arena)) {}

bool lane_end::is_other_end_in(std::uint64_t session) const {
  return theirs_ != nullptr && observe(theirs_->session) == session;
}

// A sleeper sets its flag and then looks for news, so it either sees ours or has its flag seen.
bool lane_end::is_other_end_asleep() const {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return observe(theirs_->is_asleep) != 0;
}

void lane_end::begin_session(std::uint64_t session) {
  session_ = session;
  written_ = read_ = published_read_ = their_read_ = 0;
  publish(ours_.written, 0U);
  publish(ours_.read, 0U);
  publish(ours_.session, session);
  if (is_other_end_asleep()) other_end_.ring();
}

bool lane_end::try_write(const entry_head& head, const group::draft& payload) {
  if (payload.size() > lane_entry::inline_limit || !waiting.empty() || !has_room()) return false;
  lane_entry& slot = ours_.entries[written_++ % lane::slots];
  slot.head = head;
  slot.head.size = payload.size();
  payload.write(slot.data.data());
  publish_written();
  return true;
}

bool lane_end::post(const entry_head& head, const group::draft& payload, buffer_pool* buffers) {
  auto made = std::make_unique<parcel>(head);
  made->head.size = payload.size();
  if (made->head.size > lane_entry::inline_limit) {
    auto* block = static_cast<std::uint8_t*>(arena_.allocate(made->head.size));
    if (block == nullptr) return false;
    made->block_ = block;
    made->arena_ = &arena_;
    made->buffers_ = buffers;
    made->head.address = block - ours_.arena.data();
    payload.write(block, made.get());
  } else {
    if (!made->data_.resize(made->head.size)) return false;
    payload.write(made->data_.span().data());
  }
  waiting.push_back(*made.release());
  return true;
}

bool lane_end::has_room() {
  if (!is_open()) return false;
  if (written_ - their_read_ >= lane::slots) their_read_ = observe(theirs_->read);
  return written_ - their_read_ < lane::slots;
}

void lane_end::flush() {
  if (!can_flush()) return;
  do {
    parcel& next = waiting.front();
    next.sequence = written_++;
    lane_entry& slot = ours_.entries[next.sequence % lane::slots];
    slot.head = next.head;
    slot.loan_count = next.loan_count_;
    std::ranges::copy(next.data_.view(), slot.data.begin());
    // The lane has the whole of a small one now.
    sent.push_back(next.keeps_payload() ? next : *new receipt(extract(next)->head));
  } while (can_flush());
  publish_written();
}

void lane_end::publish_written() {
  publish(ours_.written, written_);
  has_traffic_ = true;
  if (is_other_end_asleep()) other_end_.ring();
}

bool lane_end::has_been_read(const receipt& each) const {
  return !each.keeps_payload() || written_ - observe(theirs_->read) < written_ - each.sequence;
}

std::uint32_t lane_end::unread() const {
  if (!is_open()) return 0;
  // So that a short entry crosses from the other core together with the counter, not after it.
  const lane_entry& next = theirs_->entries[read_ % lane::slots];
  __builtin_prefetch(&next.head);
  __builtin_prefetch(&next.data[alignof(lane_entry) - offsetof(lane_entry, data)]);
  const std::uint32_t count = observe(theirs_->written) - read_;
  return count <= lane::slots ? count : 0;
}

arrival lane_end::read() {
  const lane_entry& slot = theirs_->entries[read_++ % lane::slots];
  arrival next{.head = slot.head, .payload = {}, .loans = {}};
  const std::size_t loan_count = observe(slot.loan_count);
  // The checks below must be of the copy.
  asm volatile("" : "+m"(next.head));
  if (next.is_inline()) {
    next.payload = byte_view(slot.data).first(next.head.size);
  } else if (const auto loans = part_of(slot.data, 0, loan_count * sizeof(lane_loan))) {
    next.payload = part_of(theirs_->arena, next.head.address, next.head.size);
    next.loans = *loans;
  }
  return next;
}

void lane_end::finish_reading() {
  const std::uint32_t before = std::exchange(published_read_, read_);
  if (before == read_) return;
  publish(ours_.read, read_);
  has_traffic_ = true;
  if (!is_other_end_asleep()) return;
  // It can be waiting only if its lane was full, or to call through the kernel.
  const bool was_full = observe(theirs_->written) - before >= lane::slots;
  if (was_full || gate_.now() != passage::open) other_end_.ring();
}

bool lane_end::announce_empty(gate_turn turn) {
  if (ours_.emptied_in == turn) return false;
  publish(ours_.emptied_in, turn);
  return true;
}

bool lane_end::is_intact() const {
  return session_ == 0 ||
         (ours_.session == session_ && ours_.written == written_ && ours_.read == read_);
}

}  // namespace ae::linux_port
