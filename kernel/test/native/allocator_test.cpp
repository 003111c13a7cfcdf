#include "libc/allocator.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <span>
#include <vector>

namespace {

struct arena {
  static constexpr std::size_t size = 65536;

  std::vector<std::uint8_t> memory = std::vector<std::uint8_t>(size);
  std::uintptr_t begin = reinterpret_cast<std::uintptr_t>(memory.data());
  ae::allocator heap{begin + 3, begin + size, [](std::uintptr_t /*end*/) { return true; }};
};

struct filled_block {
  std::span<std::uint8_t> bytes;
  std::uint8_t fill = 0;

  bool starts_intact(std::size_t length) const {
    return std::ranges::all_of(bytes.first(length),
                               [&](std::uint8_t byte) { return byte == fill; });
  }
};

// Frees the block, resizes it, or replaces it with an aligned one.
void churn(ae::allocator& heap, filled_block& block, std::mt19937& random) {
  REQUIRE(block.starts_intact(block.bytes.size()));
  const std::size_t size = random() % (random() % 8 == 0 ? 9000 : 100);
  std::size_t boundary = ae::allocator::alignment;
  void* fresh = nullptr;
  if (random() % 2 == 0) {
    fresh = heap.reallocate(block.bytes.data(), size);
    if (fresh == nullptr) return;
    const std::size_t kept = std::min(size, block.bytes.size());
    block.bytes = {static_cast<std::uint8_t*>(fresh), size};
    REQUIRE(block.starts_intact(kept));
  } else {
    heap.release(block.bytes.data());
    boundary <<= random() % 5;
    fresh = random() % 3 == 0 ? nullptr : heap.allocate_aligned(size, boundary);
    block.bytes = {static_cast<std::uint8_t*>(fresh), fresh == nullptr ? 0 : size};
  }
  REQUIRE(reinterpret_cast<std::uintptr_t>(fresh) % boundary == 0);
  block.fill = static_cast<std::uint8_t>(random());
  std::ranges::fill(block.bytes, block.fill);
}

}  // namespace

TEST_CASE("blocks never overlap, and all of the heap comes back") {
  arena space;
  std::mt19937 random(1);
  std::vector<filled_block> blocks(200);
  for (int step = 0; step < 20'000; ++step) {
    churn(space.heap, blocks[random() % blocks.size()], random);
  }
  for (const filled_block& block : blocks) space.heap.release(block.bytes.data());
  CHECK(space.heap.use().now == 0);
  CHECK(space.heap.use().peak > arena::size / 2);
  CHECK(space.heap.allocate(arena::size - 64) != nullptr);
}

TEST_CASE("a size that cannot fit is refused, however large") {
  arena space;
  void* small = space.heap.allocate(1);
  for (const std::size_t size : {arena::size, SIZE_MAX / 2, SIZE_MAX - 8, SIZE_MAX}) {
    CHECK(space.heap.allocate(size) == nullptr);
    CHECK(space.heap.allocate_aligned(size, 64) == nullptr);
    CHECK(space.heap.reallocate(small, size) == nullptr);
  }
}

TEST_CASE("a small block that is kept as a spare is not in use, and serves the next of its size") {
  arena space;
  void* first = space.heap.allocate(40);
  space.heap.allocate(40);
  const ae::heap_use both = space.heap.use();
  space.heap.release(first);
  CHECK(space.heap.use().now == both.now / 2);
  CHECK(space.heap.allocate(40) == first);
  CHECK(space.heap.use().now == both.now);
  CHECK(space.heap.use().peak == both.peak);
}

TEST_CASE("spares are merged before a large block is placed") {
  arena space;
  void* first = space.heap.allocate(40);
  space.heap.release(space.heap.allocate(80));
  space.heap.release(first);
  CHECK(space.heap.allocate(4000) == first);
}

TEST_CASE("a spare does not split the room that a large block has left") {
  arena space;
  void* large = space.heap.allocate(4000);
  space.heap.release(space.heap.allocate(40));
  space.heap.release(large);
  CHECK(space.heap.allocate(40) == large);
}

TEST_CASE("spares are merged before a small block is refused") {
  arena space;
  std::vector<void*> blocks;
  while (void* block = space.heap.allocate(40)) blocks.push_back(block);
  for (void* block : std::span(blocks).first(4)) space.heap.release(block);
  CHECK(space.heap.allocate(120) == blocks.front());
}

TEST_CASE("a block grows in place when the heap could not hold it twice") {
  arena space;
  void* large = space.heap.allocate(40'000);
  CHECK(space.heap.reallocate(large, 50'000) == large);
}
