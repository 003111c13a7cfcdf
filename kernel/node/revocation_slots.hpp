// The room after a table for revoked tokens, which fills from its start. The image builder leaves
// what it does not fill as erased flash is.
// docs/internals/formats.md says where each port keeps it.

#ifndef AE_NODE_REVOCATION_SLOTS_HPP
#define AE_NODE_REVOCATION_SLOTS_HPP

#include <array>
#include <cstdint>
#include <span>

#include "access/access.hpp"
#include "node/table.hpp"

namespace ae::kernel {

using slot_words = std::array<std::uint32_t, 2>;

// Those in use, of the slots from the table's end up to the address `end`. One that a loss of power
// left half written stays in use, and matches no token.
inline std::span<const access::revocation> used_slots(const table& plan, std::uintptr_t end) {
  const auto* first = static_cast<const slot_words*>(plan.end());
  const slot_words* slot = first;
  while (reinterpret_cast<std::uintptr_t>(slot) < end && ((*slot)[0] & (*slot)[1]) != UINT32_MAX) {
    ++slot;
  }
  return {static_cast<const access::revocation*>(plan.end()),
          static_cast<std::size_t>(slot - first)};
}

// It is `end` if all are in use.
inline std::uintptr_t first_free_slot(std::span<const access::revocation> used) {
  return reinterpret_cast<std::uintptr_t>(used.data() + used.size());
}

}  // namespace ae::kernel

#endif
