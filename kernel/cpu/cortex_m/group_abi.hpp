// How the kernel enters a group, and how a group asks for the kernel. They are linked apart.

#ifndef AE_CPU_CORTEX_M_GROUP_ABI_HPP
#define AE_CPU_CORTEX_M_GROUP_ABI_HPP

#include <bit>
#include <cstdint>

#include "base/time.hpp"

namespace ae::cortex_m {

// Starts on an empty stack, and ends with `yield` or `halt`. `memory` is the size of its RAM.
using group_entry = void (*)(std::uint32_t memory, micros now);

// The first bytes of a group's flash.
struct group_header {
  group_entry start;  // Yields the address of its mailbox.
  group_entry turn;
  void* stack_top;
};

// At an SVC instruction the call is in r0, and its arguments in r1 to r3 and r12. The result is in
// r0 and r1. Any other number is a crash.
enum class kernel_call : std::uint8_t {
  yield,
  halt,
  now,
  lend,       // (server, address, size, parameter) gives the loan's bit, or 0 if it must be copied.
  withdraw,   // (bits) takes back loans whose call was not sent.
  borrow,     // (bits, parameter) gives the address and size that a request was lent, or zeros.
  next_lent,  // (address) gives the same of the caller's lowest buffer on loan from there up.
};

// A node's loans, each of which is a bit of `entry_head::loans`.
inline constexpr std::uint32_t most_loans = 8;

// A buffer that can be lent is the first few eighths of one MPU region. No smaller region has
// eighths.
inline constexpr std::uint32_t least_lent_size = 256;

constexpr std::uint32_t region_size_for(std::uint32_t size) { return std::bit_ceil(size); }

constexpr std::uint32_t padded_size(std::uint32_t size) {
  const std::uint32_t eighth = region_size_for(size) / 8;
  return (size + eighth - 1) & ~(eighth - 1);
}

}  // namespace ae::cortex_m

#endif
