#ifndef AE_PORTS_VM_GROUP_KERNEL_CALL_HPP
#define AE_PORTS_VM_GROUP_KERNEL_CALL_HPP

#include <cstdint>

#include "ports/vm/group_abi.hpp"

namespace ae::vm {

inline std::uint64_t call_kernel(kernel_call call, std::uint64_t first = 0,
                                 std::uint64_t second = 0, std::uint64_t third = 0) {
  std::uint64_t result = 0;
  register auto r8 asm("r8") = third;
  asm volatile("syscall"
               : "=a"(result)
               : "D"(static_cast<std::uint64_t>(call)), "S"(first), "d"(second), "r"(r8)
               : "rcx", "r11", "memory");
  return result;
}

}  // namespace ae::vm

#endif
