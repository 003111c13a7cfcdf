#ifndef AE_PORTS_LINUX_KERNEL_OS_OWNED_DESCRIPTOR_HPP
#define AE_PORTS_LINUX_KERNEL_OS_OWNED_DESCRIPTOR_HPP

#include <utility>

#include "ports/linux/system.hpp"

namespace ae::linux_port {

// Closes it in the end, unless it is the negative result of a call that failed.
class owned_descriptor {
 public:
  explicit owned_descriptor(long opened) : descriptor_(static_cast<int>(opened)) {}
  owned_descriptor(owned_descriptor&& other) noexcept : descriptor_(other.release()) {}
  owned_descriptor& operator=(owned_descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~owned_descriptor() {
    if (descriptor_ >= 0) sys::call(sys::number::close, descriptor_);
  }

  int get() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

}  // namespace ae::linux_port

#endif
