// A group's side of lending its buffers. docs/internals/ports.md describes the whole.

#include "group/lending.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cpu/cortex_m/group/kernel_call.hpp"
#include "cpu/cortex_m/program.hpp"
#include "libc/heap.hpp"

namespace ae::cortex_m {
namespace {

// Only these are lent: other memory that happened to be aligned might be changed or freed.
struct aligned_buffer {
  byte_view contents;
  aligned_buffer* next;
};

aligned_buffer* aligned_buffers = nullptr;

// Their owner is gone, and each has a loan, so there is room for all.
std::array<void*, most_loans> overdue;
std::uint32_t overdue_count = 0;

byte_view as_run(std::uint64_t result) {
  return {reinterpret_cast<const std::uint8_t*>(static_cast<std::uintptr_t>(result)),
          static_cast<std::size_t>(result >> 32U)};
}

byte_view next_lent(std::uintptr_t from) {
  return as_run(call_kernel(kernel_call::next_lent, from));
}

bool is_lent(const void* data) { return next_lent(address_of(data)).data() == data; }

// A fresh heap hands out rising addresses, so a filler of the right size puts the next block just
// where the buffer is. The fillers are freed last.
void set_aside_from(std::uintptr_t from) {
  constexpr std::size_t block_header = 8;
  const byte_view lent = next_lent(from);
  if (lent.empty()) return;
  void* filler = std::malloc(0);
  const std::size_t distance = address_of(lent.data()) - address_of(filler);
  if (void* grown = std::realloc(filler, distance - block_header)) {
    filler = grown;
    overdue[overdue_count++] = std::malloc(padded_size(lent.size()));
  }
  set_aside_from(address_of(lent.data()) + 1);
  std::free(filler);
}

// Not if the gap that it may leave would take the room that a copy of it needs.
std::uint8_t* allocate_aligned(std::size_t size) {
  const std::size_t room = heap_size() - heap_in_use().now;
  if (size < least_lent_size || size > room) return nullptr;
  if (region_size_for(size) + padded_size(size) + size > room) return nullptr;
  return static_cast<std::uint8_t*>(std::aligned_alloc(region_size_for(size), padded_size(size)));
}

aligned_buffer*& link_to(const std::uint8_t* data) {
  aligned_buffer** link = &aligned_buffers;
  while (*link != nullptr && (*link)->contents.data() != data) link = &(*link)->next;
  return *link;
}

}  // namespace

void set_aside_lent_buffers() { set_aside_from(0); }

void free_returned_buffers() {
  for (std::uint32_t index = overdue_count; index-- > 0;) {
    if (!is_lent(overdue[index]))
      std::free(std::exchange(overdue[index], overdue[--overdue_count]));
  }
}

}  // namespace ae::cortex_m

namespace ae::group::port {

using cortex_m::aligned_buffer;
using cortex_m::kernel_call;

void* allocate_buffer(std::size_t size) {
  std::uint8_t* data = cortex_m::allocate_aligned(size);
  if (data == nullptr) return std::malloc(size);
  // A server can read the padding too.
  std::memset(data + size, 0, cortex_m::padded_size(size) - size);
  cortex_m::aligned_buffers = new aligned_buffer{{data, size}, cortex_m::aligned_buffers};
  return data;
}

void release_buffer(std::uint8_t* data) {
  aligned_buffer*& link = cortex_m::link_to(data);
  if (link == nullptr) return std::free(data);
  delete std::exchange(link, link->next);
  if (!cortex_m::is_lent(data)) return std::free(data);
  cortex_m::free_returned_buffers();
  // Only if the loan has ended since it was asked about.
  if (cortex_m::overdue_count == cortex_m::most_loans) return std::free(data);
  cortex_m::overdue[cortex_m::overdue_count++] = data;
}

std::uint8_t lend(std::uint32_t server, std::uint32_t parameter, byte_view argument) {
  const aligned_buffer* buffer = cortex_m::link_to(argument.data());
  if (buffer == nullptr || buffer->contents.size() != argument.size()) return 0;
  const std::uintptr_t address = cortex_m::address_of(argument.data());
  const std::size_t size = argument.size();
  register auto r0 asm("r0") = static_cast<std::uint32_t>(kernel_call::lend);
  register auto r1 asm("r1") = server;
  register auto r2 asm("r2") = address;
  register auto r3 asm("r3") = size;
  register auto r12 asm("r12") = parameter;
  asm volatile("svc 0" : "+r"(r0), "+r"(r1) : "r"(r2), "r"(r3), "r"(r12) : "memory");
  return static_cast<std::uint8_t>(r0);
}

void withdraw(std::uint8_t loans) { cortex_m::call_kernel(kernel_call::withdraw, loans); }

byte_view borrow(std::uint8_t loans, std::uint32_t parameter) {
  return cortex_m::as_run(cortex_m::call_kernel(kernel_call::borrow, loans, parameter));
}

}  // namespace ae::group::port
