// How the kernel enters a group, and how a group asks for the kernel. They are linked apart.

#ifndef AE_PORTS_VM_GROUP_ABI_HPP
#define AE_PORTS_VM_GROUP_ABI_HPP

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "wire/buffer.hpp"

namespace ae::vm {

inline constexpr std::size_t page_size = 4096;

// Every group has these addresses. packages/image-builder links it for the first two.
inline constexpr std::uintptr_t group_code_start = 0x1'0000'0000;
inline constexpr std::uintptr_t group_ram_start = 0x1'1000'0000;
inline constexpr std::uintptr_t group_loans_start = 0x2'0000'0000;

// Groups read the time-stamp counter themselves, so the time costs them no kernel call.
struct clock_rate {
  std::uint64_t ticks_at_boot;
  std::uint64_t micros_per_tick;  // In units of 2^-32.

  micros now() const {
    const __uint128_t ticks = __builtin_ia32_rdtsc() - ticks_at_boot;
    return static_cast<micros>((ticks * micros_per_tick) >> 32U);
  }
};

// At a SYSCALL instruction the call is in rdi, and its arguments in rsi, rdx and r8. The result is
// in rax. Any other number is a crash.
enum class kernel_call : std::uint8_t {
  yield,  // From the start, with the mailbox's address and the function that takes a turn.
  halt,
  lend,    // (server, const lent_message*) gives the loan's number, or 0 if it must be copied.
  borrow,  // (loan, lent_message*) maps it and says where. Gives 0 if it cannot.
  // Only the node's group of devices may make these. Each gives 0 if it fails, and once it has
  // returned the change is on the disk.
  read_disk,   // (offset, size, into)
  write_disk,  // (offset, size, from)
  erase_disk,  // (offset, size) writes zeros.
};

// An access to the disk is of whole sectors, within its first `storage_size` bytes.
inline constexpr std::size_t sector_size = 512;
inline constexpr std::size_t longest_disk_access = std::size_t{64} * 1024;
inline constexpr std::size_t storage_size = std::size_t{4} * 1024 * 1024;

// A message whose larger strings and sequences are not in it, but wherever their owner has them.
struct lent_message {
  static constexpr std::size_t most_runs = 16;

  byte_view bytes;  // With a gap for each run.
  std::size_t run_count = 0;
  std::array<wire::loan, most_runs> runs = {};  // In the message's order.
};

}  // namespace ae::vm

#endif
