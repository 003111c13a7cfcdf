// How the kernel enters a group, and how a group asks for the kernel. They are linked apart.

#ifndef AE_CPU_CORTEX_M_GROUP_ABI_HPP
#define AE_CPU_CORTEX_M_GROUP_ABI_HPP

#include <cstdint>

namespace ae::cortex_m {

// Starts on an empty stack, and ends with `yield` or `halt`.
using group_entry = void (*)(std::uint32_t argument);

// The first bytes of a group's flash.
struct group_header {
  group_entry start;  // Takes the size of its RAM, and yields the address of its mailbox.
  group_entry turn;
  void* stack_top;
};

// The call is in r0 at an SVC instruction, and its argument in r1. A result is in both.
enum class kernel_call : std::uint8_t { yield, halt, now };

}  // namespace ae::cortex_m

#endif
