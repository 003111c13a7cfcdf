#ifndef AE_PORTS_LINUX_KERNEL_OS_EVENT_LOOP_HPP
#define AE_PORTS_LINUX_KERNEL_OS_EVENT_LOOP_HPP

#include <vector>

#include "base/list.hpp"
#include "base/time.hpp"
#include "ports/linux/system.hpp"

namespace ae::linux_port {

// A descriptor that a loop watches, until it is unlisted or destroyed. A handler may do either, to
// any watcher.
class watcher : public listed {
 public:
  explicit watcher(int descriptor) : descriptor_(descriptor) {}

  int descriptor() const { return descriptor_; }
  // Also when it has ended or failed. Read a bounded amount: the loop comes back for the rest.
  virtual void on_input() = 0;
  virtual bool wants_output() const { return false; }
  virtual void on_output() {}

 protected:
  ~watcher() = default;

 private:
  friend class event_loop;

  int descriptor_;
  short found_ = 0;
};

// The one place where a process sleeps.
class event_loop {
 public:
  void watch(watcher& added) { watchers_.push_back(added); }
  // Sleeps until a descriptor is ready or the time has come, and runs the handlers.
  void wait(micros until);

 private:
  list<watcher> watchers_;
  std::vector<sys::poll_request> requests_;
};

}  // namespace ae::linux_port

#endif
