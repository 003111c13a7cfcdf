// The page tables' format, and the part of them that every address space shares.

#ifndef AE_PORTS_VM_KERNEL_PAGING_HPP
#define AE_PORTS_VM_KERNEL_PAGING_HPP

#include <array>
#include <cstdint>

#include "ports/vm/group_abi.hpp"

namespace ae::vm {

using page_entry = std::uint64_t;
using page_table = std::array<page_entry, 512>;

// Also what one table of small pages covers.
inline constexpr std::size_t large_page_size = page_size * std::tuple_size_v<page_table>;

namespace page_bits {
inline constexpr page_entry present = 1U << 0U;
inline constexpr page_entry writable = 1U << 1U;
inline constexpr page_entry user = 1U << 2U;
inline constexpr page_entry uncached = 3U << 3U;
// The CPU would otherwise stop to set these two, and nothing here reads them.
inline constexpr page_entry used = 3U << 5U;
inline constexpr page_entry global = 1U << 8U;
inline constexpr page_entry no_execute = page_entry{1} << 63U;
}  // namespace page_bits

// Below this, an address is the kernel's alone, and is the physical one.
inline constexpr std::uintptr_t kernel_space_end = std::uintptr_t{1} << 32U;

constexpr std::uintptr_t page_of(std::uintptr_t address) { return address & ~(page_size - 1); }
constexpr std::uintptr_t frame_in(page_entry entry) { return entry & 0x000f'ffff'ffff'f000; }

inline page_table& table_in(page_entry entry) {
  return *reinterpret_cast<page_table*>(frame_in(entry));
}

// Leaves no page both writable and executable, and unmaps page 0 and the one below the stack.
void protect_kernel(std::uintptr_t image_end, std::uintptr_t ram_end);

// The root of the tables that have no group in them.
std::uintptr_t kernel_root();

}  // namespace ae::vm

#endif
