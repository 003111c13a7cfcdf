#ifndef AE_PORTS_LINUX_KERNEL_GROUPS_GROUP_SET_HPP
#define AE_PORTS_LINUX_KERNEL_GROUPS_GROUP_SET_HPP

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ports/linux/kernel/file_options.hpp"
#include "ports/linux/kernel/groups/lane_keeper.hpp"
#include "ports/linux/kernel/images/installation.hpp"
#include "ports/linux/kernel/loading/group_process.hpp"
#include "ports/linux/kernel/loading/loaded_group.hpp"

namespace ae::linux_port {

// The installed image's groups, by their index in its table. Destroying it ends their processes.
class group_set {
 public:
  group_set(const installation& installed, const file_options& files, event_loop& loop);

  lane_keeper& lanes() { return lanes_; }
  bool has_storage() const { return files_.has_storage(); }
  // Once another image is installed. `kept_from` is as `adopting_port` has it.
  void renumber(std::span<const std::uint32_t> kept_from);
  // Notes the processes that have ended, and gives the kernel groups their turns.
  micros poll();

  // These are as `kernel::port` has them.
  std::uintptr_t start(std::uint32_t index);
  bool run(std::uint32_t index);
  void stop(std::uint32_t index);
  crash_site site_of_crash(std::uint32_t index) const;
  bool read(std::uint32_t index, std::uintptr_t from, std::span<std::uint8_t> to) const;
  bool write(std::uint32_t index, std::uintptr_t to, byte_view from);

 private:
  struct group {
    group(shared_file& file, const kernel::group_row& row, sys::doorbell doorbell);

    // Null unless the whole range is its RAM.
    std::uint8_t* find(std::uintptr_t address, std::size_t size) const;

    std::uint32_t id;
    sys::doorbell doorbell;
    allotment ram;
    mapping view;
    // It is one or the other while it is up.
    std::optional<group_process> process;
    std::optional<loaded_group> in_kernel;
    std::uintptr_t ram_start = 0;  // In its own address space.
    bool has_news = false;
  };

  // A descriptor whose input only says that it is time to look.
  struct alarm final : watcher {
    using watcher::watcher;
    void on_input() override;

    bool has_rung = false;
  };

  const installation& installed_;
  const file_options& files_;
  event_loop& loop_;
  shared_file shared_;
  lane_keeper lanes_;
  std::vector<std::unique_ptr<group>> groups_;
  alarm doorbell_;
  alarm child_ended_;
};

}  // namespace ae::linux_port

#endif
