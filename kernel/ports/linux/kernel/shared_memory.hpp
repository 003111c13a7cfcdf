#ifndef AE_PORTS_LINUX_KERNEL_SHARED_MEMORY_HPP
#define AE_PORTS_LINUX_KERNEL_SHARED_MEMORY_HPP

#include <cstdint>
#include <span>
#include <vector>

#include "node/table.hpp"
#include "ports/linux/kernel/launch.hpp"

namespace ae::linux_port {

// All that a node's processes share: one sparse file in memory, of which a group has only its own
// parts mapped, and a doorbell for each.
class shared_memory {
 public:
  shared_memory(const kernel::table& plan, int executable);

  sys::doorbell kernel_doorbell() const { return kernel_doorbell_; }
  sys::doorbell doorbell_of(std::uint32_t group) const { return groups_[group].doorbell; }
  // The kernel's view of it.
  std::span<std::uint8_t> ram_of(std::uint32_t group) const { return groups_[group].view; }

  // Clears the group's memory, and tells its peers.
  launch begin_life(std::uint32_t group);
  // Call it once the group can no longer run.
  void end_life(std::uint32_t group);

 private:
  struct group_part {
    sys::doorbell doorbell;
    region ram;
    region buffers;
    std::span<std::uint8_t> view;
    bool is_up = false;
  };

  region reserve(std::uint64_t size, std::uint32_t copies = 1);
  void add_wire(const wiring& added);
  void clear(region part) const;
  std::uint32_t reclaim_banks(std::uint32_t client) const;
  void announce(std::uint32_t group, std::uint32_t bank);

  const kernel::table& plan_;
  int executable_;
  int file_;
  std::uint64_t file_size_ = 0;
  sys::doorbell kernel_doorbell_;
  region lives_region_;
  life* lives_;
  std::vector<group_part> groups_;
  std::vector<wiring> wires_;
  std::vector<pair_regions> pairs_;
};

}  // namespace ae::linux_port

#endif
