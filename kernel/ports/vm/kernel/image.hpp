// What the image builder puts after the kernel. docs/internals/formats.md has the format.

#ifndef AE_PORTS_VM_KERNEL_IMAGE_HPP
#define AE_PORTS_VM_KERNEL_IMAGE_HPP

#include <cstdint>

#include "node/table.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {

// Sizes and offsets are in bytes, and but for `entry` are whole pages.
struct group_image {
  std::uint32_t offset;  // Of its code, in the payload. Its constants follow.
  std::uint32_t code_size;
  std::uint32_t constants_size;
  std::uint32_t stack_size;
  std::uint32_t entry;        // In its code.
  std::uint32_t drives_disk;  // 1 for the node's group of devices.
};

struct payload_header {
  std::uint32_t magic;
  std::uint32_t format;
  std::uint32_t table_offset;
  std::uint32_t size;

  // In the order of the table's groups.
  const group_image& group(std::uint32_t index) const {
    return reinterpret_cast<const group_image*>(this + 1)[index];
  }

  const kernel::table& plan() const {
    return *reinterpret_cast<const kernel::table*>(address_of(this) + table_offset);
  }
};

// From kernel.ld.
extern "C" const std::uint8_t ae_payload[];

inline const payload_header& payload() {
  return *reinterpret_cast<const payload_header*>(ae_payload);
}

}  // namespace ae::vm

#endif
