#ifndef AE_NODE_HANDOVER_TABLE_CHECK_HPP
#define AE_NODE_HANDOVER_TABLE_CHECK_HPP

#include <cstddef>

#include "node/table.hpp"

namespace ae::kernel {

// Whether every list lies within `size` bytes, and every row leads only to rows that are there.
// `size` is at least that of the head.
bool is_sound(const table& plan, std::size_t size);

}  // namespace ae::kernel

#endif
