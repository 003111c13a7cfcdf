#ifndef AE_PORTS_VM_KERNEL_BOOT_INFO_HPP
#define AE_PORTS_VM_KERNEL_BOOT_INFO_HPP

#include <cstdint>
#include <string_view>

namespace ae::vm {

// What the loader tells of the machine.
struct boot_info {
  std::uintptr_t ram_end = 0;  // Of the stretch that the image is in, and below 4 GiB.
  std::string_view command_line;
};

// The loader's own memory may be used afterwards. `eax` tells Multiboot 2 from PVH.
boot_info read_boot_info(std::uintptr_t address, std::uint32_t eax);

}  // namespace ae::vm

#endif
