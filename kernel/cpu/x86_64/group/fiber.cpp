#include "cpu/stack_switch.hpp"

[[gnu::naked]] void __cyg_profile_func_enter_bare() {
  asm("cmp ae_stack_limit(%rip), %rsp\n"
      "jb 1f\n"
      "ret\n"
      "1: mov ae_stack_limit(%rip), %rsp\n"
      "call ae_stack_overflowed");
}

namespace ae::group::port {

// `%f` and `strtod` need 8 KiB.
const std::size_t fiber_stack_margin = std::size_t{12} * 1024;

// Each side keeps the registers that a callee must preserve on its own stack.
#define AE_PUSH_REGISTERS "push %rbp\n push %rbx\n push %r12\n push %r13\n push %r14\n push %r15\n"
#define AE_POP_REGISTERS "pop %r15\n pop %r14\n pop %r13\n pop %r12\n pop %rbx\n pop %rbp\n"

[[gnu::naked]] void switch_stack(std::uintptr_t* /*save*/, std::uintptr_t /*to*/) {
  asm(AE_PUSH_REGISTERS
      "mov %rsp, (%rdi)\n"
      "mov %rsi, %rsp\n" AE_POP_REGISTERS "ret");
}

[[gnu::naked]] void start_on_stack(std::uintptr_t* /*save*/, std::uintptr_t /*top*/,
                                   void (* /*entry*/)()) {
  asm(AE_PUSH_REGISTERS
      "mov %rsp, (%rdi)\n"
      "mov %rsi, %rsp\n"
      "mov %rdi, %rbx\n"
      "call *%rdx\n"
      "mov (%rbx), %rsp\n" AE_POP_REGISTERS "ret");
}

}  // namespace ae::group::port
