#ifndef AE_PORTS_VM_DEVICES_ENTROPY_HPP
#define AE_PORTS_VM_DEVICES_ENTROPY_HPP

#include <cstdint>

namespace ae::vm::entropy {

// The kernel stops if the machine has no source, since keys are made of this.
void start();
std::uint32_t next_word();

}  // namespace ae::vm::entropy

#endif
