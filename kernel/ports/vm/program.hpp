// What both linker scripts define, for the kernel and for a group.

#ifndef AE_PORTS_VM_PROGRAM_HPP
#define AE_PORTS_VM_PROGRAM_HPP

#include <cstdint>

extern "C" void (*const ae_constructors_start[])(), (*const ae_constructors_end[])();

namespace ae::vm {

template <class Object>
std::uintptr_t address_of(const Object* object) {
  return reinterpret_cast<std::uintptr_t>(object);
}

inline void run_constructors() {
  for (const auto* each = ae_constructors_start; each != ae_constructors_end; ++each) (*each)();
}

}  // namespace ae::vm

#endif
