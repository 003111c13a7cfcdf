// What the kernel knows of the image that it is in. docs/internals/formats.md has the format.

#ifndef AE_CPU_CORTEX_M_KERNEL_IMAGE_HPP
#define AE_CPU_CORTEX_M_KERNEL_IMAGE_HPP

#include <cstdint>

#include "node/table.hpp"

namespace ae::cortex_m {

const kernel::table& stamped_table();
std::uintptr_t image_end();

// Leaves the image's identity in RAM, where a flasher reads it through the debug port.
void announce_image();

}  // namespace ae::cortex_m

#endif
