#ifndef AE_PORTS_VM_DEVICES_VIRTIO_TRANSPORTS_HPP
#define AE_PORTS_VM_DEVICES_VIRTIO_TRANSPORTS_HPP

#include <cstdint>
#include <string_view>

#include "ports/vm/devices/virtio/device.hpp"

namespace ae::vm::virtio {

// By words such as `virtio_mmio.device=512@0xfeb00e00:12`, which microvm gives if it has no ACPI.
device_list find_named_on_mmio(std::string_view command_line);
// With ACPI it gives only a program in AML, so this looks where QEMU is known to put them.
device_list find_in_microvm_slots();
device_list find_on_pci();

// Both buses take one in two halves.
inline void write_address(std::uintptr_t to, std::uint64_t address) {
  device_register(to) = address;
  device_register(to + 4) = address >> 32U;
}

}  // namespace ae::vm::virtio

#endif
