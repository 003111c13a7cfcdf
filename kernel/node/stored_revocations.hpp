// Where Linux and the VM find revoked tokens. docs/internals/formats.md has both formats.

#ifndef AE_NODE_STORED_REVOCATIONS_HPP
#define AE_NODE_STORED_REVOCATIONS_HPP

#include <cstdint>
#include <span>

#include "access/access.hpp"
#include "node/table.hpp"

namespace ae::kernel {

// It starts the list in a file or on a disk: a mark and the format, as long as an id.
inline constexpr access::revocation revocations_head = {'A', 'E', 'R', 'V', 1, 0, 0, 0};

// Those that were revoked when the image was built. This follows the table, and the ids follow it.
struct built_in_revocations {
  std::uint32_t slots;  // The most that the node keeps, with those that it is told of later.
  std::uint32_t count;

  static const built_in_revocations& after(const table& plan) {
    return *static_cast<const built_in_revocations*>(plan.end());
  }

  std::span<const access::revocation> ids() const {
    return {reinterpret_cast<const access::revocation*>(this + 1), count};
  }
};

}  // namespace ae::kernel

#endif
