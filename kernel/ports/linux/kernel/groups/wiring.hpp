#ifndef AE_PORTS_LINUX_KERNEL_GROUPS_WIRING_HPP
#define AE_PORTS_LINUX_KERNEL_GROUPS_WIRING_HPP

#include <cstdint>
#include <vector>

#include "node/table.hpp"

namespace ae::linux_port {

// The wires from one group to another whose calls need not pass through the kernel.
struct wiring {
  // The groups' ids, which outlast a table.
  std::uint32_t client;
  std::uint32_t server;
  std::vector<std::uint32_t> instances;  // Sorted.

  bool operator==(const wiring&) const = default;
};

// One for each pair that is to have lanes.
std::vector<wiring> wirings_of(const kernel::table& plan);

}  // namespace ae::linux_port

#endif
