#ifndef AE_PORTS_LINUX_KERNEL_LOADING_LAUNCH_HPP
#define AE_PORTS_LINUX_KERNEL_LOADING_LAUNCH_HPP

#include <cstdint>
#include <vector>

#include "ports/linux/group_abi.hpp"
#include "ports/linux/kernel/os/mapping.hpp"

namespace ae::linux_port {

// Where a `pair_view` comes from.
struct pair_regions {
  bool is_client;
  sys::doorbell other_end;
  std::size_t instance_count;
  region gate;
  region requests;
  region buffers;
  region replies;
};

// All that one life of a group is given. Regions are of `shared_file`.
struct launch {
  struct fixed_part {
    int executable;
    int shared_file;
    int storage_file;  // Negative for all but the group of devices.
    sys::doorbell own_doorbell;
    sys::doorbell kernel_doorbell;
    std::uint32_t image_offset;  // In the executable.
    std::uint32_t watchdog_ms;
    std::uint32_t message_limit;
    std::uint32_t call_limit;
    micros clock_origin;
    region ram;
    region buffers;
  };

  fixed_part group{};
  std::vector<pair_regions> pairs;
  std::vector<std::uint32_t> instances;  // Those of each pair in turn.

  // The doorbells that it may ring.
  std::vector<int> others_doorbells() const {
    std::vector<int> descriptors{group.kernel_doorbell.descriptor};
    for (const pair_regions& each : pairs) descriptors.push_back(each.other_end.descriptor);
    return descriptors;
  }
};

}  // namespace ae::linux_port

#endif
