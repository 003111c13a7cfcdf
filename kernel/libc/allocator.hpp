#ifndef AE_LIBC_ALLOCATOR_HPP
#define AE_LIBC_ALLOCATOR_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/list.hpp"
#include "base/metrics.hpp"

namespace ae {

// A first-fit allocator over one range. Free blocks are merged and binned by size. Memory above the
// last block is never touched, so a large heap costs nothing until it is used.
//
// Every call takes and frees the same few small blocks, so some are kept whole, as spares. They are
// merged before anything large is placed or freed, and before anything is refused.
class allocator {
 public:
  static constexpr std::size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  // Makes the range usable up to an address, or says that it cannot. Null if all of it is.
  using backing = bool (*)(std::uintptr_t end);

  allocator(std::uintptr_t begin, std::uintptr_t end, backing back);

  // Null if there is no room.
  void* allocate(std::size_t size);
  void* allocate_aligned(std::size_t size, std::size_t boundary);
  // Null, with the old block intact, if there is no room.
  void* reallocate(void* payload, std::size_t size);
  void release(void* payload);

  std::size_t size() const { return end_ - begin_; }
  // In bytes, with the blocks' headers.
  heap_use use() const {
    return {static_cast<std::uint32_t>(top_ - begin_) - binned_ - spared_, peak_};
  }

 private:
  // Sizes count the header.
  struct block {
    std::uint32_t previous_size : 31;
    std::uint32_t is_spare : 1;
    std::uint32_t size : 31;
    std::uint32_t is_free : 1;

    static block& of(void* payload) { return *(static_cast<block*>(payload) - 1); }
    static block& at(std::uintptr_t address) { return *reinterpret_cast<block*>(address); }
    std::uintptr_t start() const { return reinterpret_cast<std::uintptr_t>(this); }
    std::uintptr_t end() const { return start() + size; }
    void* payload() { return this + 1; }
  };

  struct spare {
    spare* next;
  };

  static constexpr std::size_t largest_spare = 32 * alignment;
  static constexpr std::size_t spare_limit = 4 * largest_spare;  // Of them all.

  static std::size_t block_size(std::size_t payload);
  void* place(std::size_t size);
  void merge(block& unused);
  // False if there were none.
  bool merge_spares();
  [[gnu::always_inline]] void note_peak() { peak_ = std::max(peak_, use().now); }
  block* take_free(std::size_t size);
  bool raise_top(std::uintptr_t start, std::size_t size);
  void set_size(block& target, std::size_t size);
  block& split(block& used, std::size_t size);
  void trim(block& used, std::size_t size);
  void unbin(block& free);

  std::uintptr_t begin_;
  std::uintptr_t top_;  // The end of the last block, which is never a free one.
  std::uintptr_t end_;
  backing back_;
  std::uint32_t last_size_ = 0;
  std::uint32_t binned_ = 0;
  std::uint32_t spared_ = 0;
  std::uint32_t peak_ = 0;
  std::uint32_t used_bins_ = 0;  // A bit for each bin that may hold a block.
  std::array<spare*, (largest_spare / alignment) + 1> spares_ = {};  // By size.
  std::array<list<listed>, 32> bins_;  // By the bit width of the size.
};

}  // namespace ae

#endif
