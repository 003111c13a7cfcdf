#ifndef AE_PORTS_LINUX_KERNEL_LOADING_LOADED_GROUP_HPP
#define AE_PORTS_LINUX_KERNEL_LOADING_LOADED_GROUP_HPP

#include <cstdint>
#include <vector>

#include "ports/linux/kernel/loading/guard.hpp"
#include "ports/linux/kernel/loading/launch.hpp"
#include "ports/linux/kernel/os/event_loop.hpp"

namespace ae::linux_port {

// A group that is mapped into this process, which is its own or, for a kernel group, the kernel's.
// It watches its doorbell.
class loaded_group final : public watcher {
 public:
  explicit loaded_group(launch given);

  std::uintptr_t mailbox_address() const { return reinterpret_cast<std::uintptr_t>(mailbox_); }
  micros next_due() const { return has_crashed_ ? never : due_; }
  bool has_crashed() const { return has_crashed_; }
  // Takes a turn, if one is due.
  void poll();

 private:
  void on_input() override;
  void leave_crash_site(const ending& turn) const;

  launch given_;
  group_header header_;
  std::vector<pair_view> pairs_;
  group_setup setup_{};
  mailbox* mailbox_ = nullptr;
  micros due_ = 0;
  bool has_begun_ = false;
  bool has_crashed_ = false;
};

}  // namespace ae::linux_port

#endif
