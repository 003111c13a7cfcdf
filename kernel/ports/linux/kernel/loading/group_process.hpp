// A group's process is a fresh run of the node's executable, so it has none of the kernel's memory.

#ifndef AE_PORTS_LINUX_KERNEL_LOADING_GROUP_PROCESS_HPP
#define AE_PORTS_LINUX_KERNEL_LOADING_GROUP_PROCESS_HPP

#include <cstdint>

#include "ports/linux/kernel/loading/launch.hpp"

namespace ae::linux_port {

// The kernel's hold on one. Destroying it ends the process.
class group_process {
 public:
  // Returns once the process has loaded the group, or has failed to.
  explicit group_process(const launch& given);
  group_process(const group_process&) = delete;
  group_process& operator=(const group_process&) = delete;
  ~group_process();

  // 0 if it did not start.
  std::uintptr_t mailbox_address() const { return mailbox_address_; }
  bool has_ended() const { return id_ <= 0; }
  // Finds out whether it has ended.
  void reap();

 private:
  long id_ = 0;
  std::uintptr_t mailbox_address_ = 0;
};

// Whether this process was started as one.
bool is_group_process();
[[noreturn]] void run_group_process();

}  // namespace ae::linux_port

#endif
