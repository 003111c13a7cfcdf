// The page allocator. A frame is a page of RAM, and counts the references to it.

#ifndef AE_PORTS_VM_KERNEL_FRAMES_HPP
#define AE_PORTS_VM_KERNEL_FRAMES_HPP

#include <cstdint>

namespace ae::vm::frames {

// Both are multiples of the page size.
void start(std::uintptr_t begin, std::uintptr_t end);

// A frame of zeros with one reference, or 0 if there is none left.
std::uintptr_t allocate();
// These ignore a page that is not the allocator's, such as one of the image.
void retain(std::uintptr_t frame);
void release(std::uintptr_t frame);

bool is_shared(std::uintptr_t frame);
bool is_exhausted();

}  // namespace ae::vm::frames

#endif
