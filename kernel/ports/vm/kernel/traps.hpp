// Hands the CPU to a group and takes it back. The kernel holds interrupts back except while it
// waits here, so each one arrives as the result of a call, and no handler races with anything.

#ifndef AE_PORTS_VM_KERNEL_TRAPS_HPP
#define AE_PORTS_VM_KERNEL_TRAPS_HPP

#include <array>
#include <cstdint>

#include "ports/vm/group_abi.hpp"

namespace ae::vm {

namespace vectors {
inline constexpr std::uint64_t divide_error = 0;
inline constexpr std::uint64_t stack_fault = 12;
inline constexpr std::uint64_t general_protection = 13;
inline constexpr std::uint64_t page_fault = 14;
inline constexpr std::uint64_t first_interrupt = 32;
inline constexpr std::uint64_t count = 96;
// No vector of the CPU's.
inline constexpr std::uint64_t kernel_call = 256;
}  // namespace vectors

// Why the CPU came back, and all that is needed to go on. traps.cpp pushes it in reverse.
struct trap {
  std::uint64_t r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rdx, rcx, rbx, rax;
  std::uint64_t vector, error;
  std::uint64_t rip, cs, rflags, rsp, ss;

  bool is_interrupt() const {
    return vector >= vectors::first_interrupt && vector < vectors::count;
  }
};

// As FXSAVE writes it: x87, MMX and SSE. AVX is left off, so a group has nothing more.
struct alignas(16) fpu_state {
  std::array<std::uint8_t, 512> bytes = {};
};

void start_traps();

// Each of these three gives a trap that is valid until the next. `saved` gets the group's FPU
// state, unless it has yielded.

// Calls a function in ring 3, with all other registers zero. `entry` must be the group's code.
trap& begin_group(std::uintptr_t entry, std::uintptr_t stack_top, fpu_state& saved,
                  std::uint64_t memory, clock_rate rate);
trap& resume_group(const trap& from, fpu_state& saved);
trap& wait_for_interrupt();

}  // namespace ae::vm

#endif
