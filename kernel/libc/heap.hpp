#ifndef AE_LIBC_HEAP_HPP
#define AE_LIBC_HEAP_HPP

#include <cstdint>

#include "base/metrics.hpp"

namespace ae {

// Gives malloc and `new` their memory. Call it once, before either.
void set_heap(std::uintptr_t begin, std::uintptr_t end);

heap_use heap_in_use();
std::size_t heap_size();

// Only in wasm, where memory has to be asked for: makes it usable up to `end`. False if it cannot.
bool back_memory(std::uintptr_t end);

}  // namespace ae

#endif
