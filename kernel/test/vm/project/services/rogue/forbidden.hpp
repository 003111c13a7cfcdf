#ifndef AE_TEST_FORBIDDEN_HPP
#define AE_TEST_FORBIDDEN_HPP

#include "service.hpp"

inline constexpr std::uint8_t return_instruction = 0xc3;

inline void run_at(const volatile void* code) { asm volatile("call *%0" : : "r"(code) : "memory"); }

[[gnu::noinline]] inline void use_large_frame() {
  volatile std::uint8_t frame[300'000'000];
  frame[0] = 1;
  run_at(frame);
}

inline void do_forbidden(isolation::forbidden what, std::uintptr_t address) {
  using enum isolation::forbidden;
  auto* const there = reinterpret_cast<volatile std::uint8_t*>(address);
  const volatile std::uint8_t on_stack = return_instruction;
  switch (what) {
    case read:
      asm volatile("testb $0, (%0)" : : "r"(there) : "cc");
      return;
    case write:
      asm volatile("movb $0, (%0)" : : "r"(there));
      return;
    case call:
      return run_at(there);
    case write_code:
      *reinterpret_cast<volatile std::uint8_t*>(use_large_frame) = return_instruction;
      return;
    case run_constants:
      return run_at(&return_instruction);
    case run_stack:
      return run_at(&on_stack);
    case run_heap:
      return run_at(std::make_unique<std::uint8_t>(return_instruction).get());
    case mask_interrupts:
      asm volatile("cli");
      return;
    case use_port:
      asm volatile("out %%al, %%dx" : : "a"(0), "d"(0x3f8));
      return;
    case load_page_tables:
      asm volatile("mov %0, %%cr3" : : "r"(address));
      return;
    case software_interrupt:
      asm volatile("int $14");
      return;
    case unknown_kernel_call:
      asm volatile("syscall" : : "D"(address) : "rax", "rcx", "r11", "memory");
      return;
    case single_step:
      // The step after a load of SS ends only once the kernel has been entered.
      asm volatile("mov %%ss, %%eax; pushf; orl $0x100, (%%rsp); popf; mov %%eax, %%ss; syscall"
                   :
                   : "D"(address)
                   : "rax", "rcx", "r11");
      return;
    case lose_stack:
      asm volatile("mov %0, %%rsp; push %%rax" : : "r"(address));
      return;
    case large_frame:
      return use_large_frame();
    case bad_ring:
      ae::group::runtime::get().shared().group.read += 1000;
      return;
  }
}

#endif
