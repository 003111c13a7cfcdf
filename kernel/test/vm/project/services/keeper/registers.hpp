#ifndef AE_TEST_REGISTERS_HPP
#define AE_TEST_REGISTERS_HPP

#include <cstdint>

// Spins with `fill` in a general, an SSE and an x87 register, until the clock has jumped that many
// times by more than half a million ticks, as it does when another group has a slice.
inline bool registers_last(std::uint64_t fill, std::uint64_t jumps) {
  std::uint64_t changed = 0;
  asm volatile(R"(
      mov %[fill], %%r13; movq %[fill], %%xmm15; movq %[fill], %%mm7
      rdtsc; mov %%eax, %%ecx
    1:
      rdtsc; xchg %%eax, %%ecx; sub %%ecx, %%eax; neg %%eax
      cmp $500000, %%eax; jb 1b
      dec %[jumps]; jnz 1b
      xor %[fill], %%r13; mov %%r13, %[changed]
      movq %%xmm15, %%rax; xor %[fill], %%rax; or %%rax, %[changed]
      movq %%mm7, %%rax; xor %[fill], %%rax; or %%rax, %[changed]
      emms)"
               : [changed] "=&r"(changed), [jumps] "+&r"(jumps)
               : [fill] "r"(fill)
               : "rax", "rcx", "rdx", "r13", "xmm15", "mm7", "cc");
  return changed == 0;
}

#endif
