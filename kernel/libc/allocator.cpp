#include "libc/allocator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

namespace ae {
namespace {

constexpr std::size_t size_limit = 1U << 30U;

constexpr std::uintptr_t align_up(std::uintptr_t value, std::size_t boundary) {
  return (value + boundary - 1) & ~(boundary - 1);
}

}  // namespace

allocator::allocator(std::uintptr_t begin, std::uintptr_t end, backing back)
    : begin_(align_up(begin + sizeof(block), alignment) - sizeof(block)),
      top_(begin_),
      end_(std::clamp(end, top_, top_ + size_limit)),
      back_(back) {}

std::size_t allocator::block_size(std::size_t payload) {
  // A free block holds its place in a bin. A size past the limit must not wrap.
  return align_up(sizeof(block) + std::clamp(payload, sizeof(listed), size_limit), alignment);
}

void* allocator::allocate(std::size_t size) {
  const std::size_t needed = block_size(size);
  if (needed > largest_spare || spares_[needed / alignment] == nullptr) return place(needed);
  spare* taken = spares_[needed / alignment];
  spares_[needed / alignment] = taken->next;
  block::of(taken).is_spare = 0;
  spared_ -= needed;
  note_peak();
  return taken;
}

// Kept out of `allocate`, which then has no registers to save. So is `merge` out of `release`.
[[gnu::noinline]] void* allocator::place(std::size_t size) {
  if (size > largest_spare) merge_spares();
  if (block* found = take_free(size)) {
    trim(*found, size);
    return found->payload();
  }
  const std::uintptr_t start = top_;
  if (!raise_top(start, size)) return merge_spares() ? place(size) : nullptr;
  block& fresh = block::at(start);
  fresh = {.previous_size = last_size_, .is_spare = 0, .size = 0, .is_free = 0};
  set_size(fresh, size);
  note_peak();
  return fresh.payload();
}

void* allocator::allocate_aligned(std::size_t size, std::size_t boundary) {
  if (boundary <= alignment) return allocate(size);
  if (size > size_limit || boundary > size_limit) return nullptr;
  void* roomy = allocate(block_size(0) + boundary + block_size(size));
  if (roomy == nullptr) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(roomy);
  block& aligned = split(block::of(roomy), align_up(address + block_size(0), boundary) - address);
  merge(block::of(roomy));
  trim(aligned, block_size(size));
  return aligned.payload();
}

void* allocator::reallocate(void* payload, std::size_t size) {
  if (payload == nullptr) return allocate(size);
  block& old = block::of(payload);
  const std::size_t needed = block_size(size);
  if (needed > largest_spare) merge_spares();
  if (old.end() == top_) {
    if (raise_top(old.start(), needed)) set_size(old, needed);
  } else if (block& next = block::at(old.end()); next.is_free && old.size + next.size >= needed) {
    unbin(next);
    set_size(old, old.size + next.size);
  }
  if (old.size >= needed) {
    trim(old, needed);
    return payload;
  }
  void* moved = allocate(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, payload, old.size - sizeof(block));
  release(payload);
  return moved;
}

void allocator::release(void* payload) {
  if (payload == nullptr) return;
  block& unused = block::of(payload);
  if (unused.is_free || unused.is_spare || unused.start() >= top_)
    __builtin_trap();  // Freed twice.
  const std::uint32_t size = unused.size;
  // A spare that lay above a large block would draw the next small one into the middle of its room.
  if (size > largest_spare) merge_spares();
  if (size > largest_spare || spared_ + size > spare_limit) return merge(unused);
  unused.is_spare = 1;
  spared_ += size;
  spares_[size / alignment] = new (payload) spare{spares_[size / alignment]};
}

bool allocator::merge_spares() {
  if (std::exchange(spared_, 0) == 0) return false;
  for (spare*& first : spares_) {
    while (first != nullptr) {
      block& unused = block::of(std::exchange(first, first->next));
      unused.is_spare = 0;
      merge(unused);
    }
  }
  return true;
}

[[gnu::noinline]] void allocator::merge(block& unused) {
  block* merged = &unused;
  merged->is_free = 1;
  std::uintptr_t end = merged->end();
  if (end != top_ && block::at(end).is_free) {
    unbin(block::at(end));
    end = block::at(end).end();
  }
  if (block& previous = block::at(merged->start() - merged->previous_size);
      merged->previous_size != 0 && previous.is_free) {
    unbin(previous);
    merged = &previous;
  }
  if (end == top_) {
    top_ = merged->start();
    last_size_ = merged->previous_size;
    return;
  }
  merged->is_free = 1;
  set_size(*merged, end - merged->start());
  const auto bin = static_cast<unsigned>(std::bit_width(end - merged->start()));
  bins_[bin].push_back(*new (merged->payload()) listed());
  used_bins_ |= 1U << bin;
  binned_ += merged->size;
}

allocator::block* allocator::take_free(std::size_t size) {
  for (auto bin = static_cast<unsigned>(std::bit_width(size));
       bin < bins_.size() && (used_bins_ >> bin) != 0; ++bin) {
    if (bins_[bin].empty()) used_bins_ &= ~(1U << bin);
    listed* link = bins_[bin].find([&](listed& each) { return block::of(&each).size >= size; });
    if (link == nullptr) continue;
    unbin(block::of(link));
    return &block::of(link);
  }
  return nullptr;
}

bool allocator::raise_top(std::uintptr_t start, std::size_t size) {
  if (size > end_ - start || (back_ != nullptr && !back_(start + size))) return false;
  top_ = start + size;
  return true;
}

void allocator::set_size(block& target, std::size_t size) {
  target.size = static_cast<std::uint32_t>(size);
  if (target.end() == top_) {
    last_size_ = target.size;
  } else {
    block::at(target.end()).previous_size = target.size;
  }
}

// Leaves `size` bytes in `used`, and returns the rest as a used block of its own.
allocator::block& allocator::split(block& used, std::size_t size) {
  block& rest = block::at(used.start() + size);
  rest = {};
  set_size(rest, used.size - size);
  set_size(used, size);
  return rest;
}

void allocator::trim(block& used, std::size_t size) {
  if (used.size >= size + block_size(0)) merge(split(used, size));
  note_peak();
}

void allocator::unbin(block& free) {
  static_cast<listed*>(free.payload())->unlist();
  free.is_free = 0;
  binned_ -= free.size;
}

}  // namespace ae
