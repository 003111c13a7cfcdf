#ifndef AE_PORTS_VM_DEVICES_ENTROPY_HPP
#define AE_PORTS_VM_DEVICES_ENTROPY_HPP

#include <cstdint>

#include "ports/vm/devices/virtio/device.hpp"

namespace ae::vm::entropy {

// Seeds a generator from every source that the machine has. The kernel stops if it has none, since
// keys are made of this.
void start(const virtio::device_list& devices);
std::uint32_t next_word();

}  // namespace ae::vm::entropy

#endif
