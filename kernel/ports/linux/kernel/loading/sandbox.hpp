#ifndef AE_PORTS_LINUX_KERNEL_LOADING_SANDBOX_HPP
#define AE_PORTS_LINUX_KERNEL_LOADING_SANDBOX_HPP

#include <span>

namespace ae::linux_port {

// For good, this process can only sleep, read the clock, answer its own doorbell, ring the others,
// sync its storage if it has any, and end. Any other system call is a fault. Every other descriptor
// is closed.
void enter_sandbox(int own_doorbell, std::span<const int> others_doorbells, bool has_storage);

}  // namespace ae::linux_port

#endif
