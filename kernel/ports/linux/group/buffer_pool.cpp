#include "ports/linux/group/buffer_pool.hpp"

#include <cstdlib>

#include "libc/heap.hpp"
#include "ports/linux/lanes.hpp"

namespace ae::linux_port {

allocator allocator_over(std::span<std::uint8_t> memory) {
  const auto begin = reinterpret_cast<std::uintptr_t>(memory.data());
  return {begin, begin + memory.size(), nullptr};
}

std::size_t buffer_pool::offset_of(const std::uint8_t* data) const {
  return reinterpret_cast<std::uintptr_t>(data) - reinterpret_cast<std::uintptr_t>(bank_.data());
}

std::uint8_t* buffer_pool::allocate(std::size_t size) {
  if (size <= lane_entry::inline_limit || bank_.empty()) {
    return static_cast<std::uint8_t*>(std::malloc(size));
  }
  auto* data = static_cast<std::uint8_t*>(blocks_.allocate(size));
  if (data != nullptr) records_[offset_of(data)] = {.size = size, .users = 1};
  return data;
}

void buffer_pool::release(std::uint8_t* data) {
  if (offset_of(data) >= bank_.size()) return std::free(data);
  unpin(offset_of(data));
}

std::optional<std::uint32_t> buffer_pool::pin(byte_view run) {
  const std::size_t offset = offset_of(run.data());
  if (run.size() <= lane_entry::inline_limit || offset >= bank_.size()) return std::nullopt;
  const auto holder = records_.lower_bound(offset);
  if (holder == records_.end() || offset + run.size() > holder->first + holder->second.size) {
    return std::nullopt;
  }
  ++holder->second.users;
  return offset;
}

void buffer_pool::unpin(std::uint32_t offset) {
  const auto holder = records_.lower_bound(offset);
  if (--holder->second.users > 0) return;
  blocks_.release(&bank_[holder->first]);
  records_.erase(holder);
}

}  // namespace ae::linux_port
