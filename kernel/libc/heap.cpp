#include "libc/heap.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include "base/fault.hpp"
#include "libc/allocator.hpp"

namespace {

// Built by hand, as the heap is needed before static constructors run.
alignas(ae::allocator) std::byte storage[sizeof(ae::allocator)];

ae::allocator& heap() { return *std::launder(reinterpret_cast<ae::allocator*>(storage)); }

void* or_fail(void* allocated) {
  if (allocated == nullptr) ae::fail(ae::fault::out_of_memory);
  return allocated;
}

}  // namespace

void ae::set_heap(std::uintptr_t begin, std::uintptr_t end) {
#ifdef __wasm__
  new (storage) allocator(begin, end, back_memory);
#else
  new (storage) allocator(begin, end, nullptr);
#endif
}

ae::heap_use ae::heap_in_use() { return heap().use(); }
std::size_t ae::heap_size() { return heap().size(); }

#ifdef __wasm__
bool ae::back_memory(std::uintptr_t end) {
  constexpr std::size_t page = 65536;
  const std::size_t needed = ((end - 1) / page) + 1;
  const std::size_t present = __builtin_wasm_memory_size(0);
  return needed <= present || __builtin_wasm_memory_grow(0, needed - present) != SIZE_MAX;
}
#endif

extern "C" {

void* malloc(std::size_t size) { return heap().allocate(size); }
void* realloc(void* block, std::size_t size) { return heap().reallocate(block, size); }
// Most calls are for a message that has been moved, and where this is inlined they vanish.
void free(void* block) {
  if (block != nullptr) heap().release(block);
}

void* aligned_alloc(std::size_t boundary, std::size_t size) {
  return heap().allocate_aligned(size, boundary);
}

void* calloc(std::size_t count, std::size_t size) {
  std::size_t total = 0;
  void* block = __builtin_mul_overflow(count, size, &total) ? nullptr : heap().allocate(total);
  return block == nullptr ? nullptr : std::memset(block, 0, total);
}

}  // extern "C"

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

void* operator new(size_t size) { return or_fail(heap().allocate(size)); }
void* operator new(size_t size, const nothrow_t& /*tag*/) noexcept { return heap().allocate(size); }
void* operator new(size_t size, align_val_t boundary) {
  return or_fail(heap().allocate_aligned(size, static_cast<size_t>(boundary)));
}
void* operator new[](size_t size) { return operator new(size); }
void* operator new[](size_t size, const nothrow_t& tag) noexcept { return operator new(size, tag); }
void* operator new[](size_t size, align_val_t boundary) { return operator new(size, boundary); }

void operator delete(void* block) noexcept { heap().release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { heap().release(block); }
void operator delete(void* block, align_val_t /*boundary*/) noexcept { heap().release(block); }
void operator delete(void* block, size_t /*size*/, align_val_t /*boundary*/) noexcept {
  heap().release(block);
}
void operator delete[](void* block) noexcept { heap().release(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { heap().release(block); }
void operator delete[](void* block, align_val_t /*boundary*/) noexcept { heap().release(block); }
void operator delete[](void* block, size_t /*size*/, align_val_t /*boundary*/) noexcept {
  heap().release(block);
}
