#include "cpu/stack_switch.hpp"

// It must push nothing, as the stack pointer may already be out of bounds.
[[gnu::naked]] void __cyg_profile_func_enter_bare() {
  asm("movw r0, :lower16:ae_stack_limit\n"
      "movt r0, :upper16:ae_stack_limit\n"
      "ldr r0, [r0]\n"
      "cmp sp, r0\n"
      "it hs\n"
      "bxhs lr\n"
      "mov sp, r0\n"
      "b ae_stack_overflowed");
}

namespace ae::group::port {

// For `%f`, and what an interrupt pushes.
const std::size_t fiber_stack_margin = 1536;

// Each side keeps the registers that a callee must preserve on its own stack.

[[gnu::naked]] void switch_stack(std::uintptr_t* /*save*/, std::uintptr_t /*to*/) {
  asm("push {r3-r11, lr}\n"
      "vpush {s16-s31}\n"
      "str sp, [r0]\n"
      "mov sp, r1\n"
      "vpop {s16-s31}\n"
      "pop {r3-r11, pc}");
}

[[gnu::naked]] void start_on_stack(std::uintptr_t* /*save*/, std::uintptr_t /*top*/,
                                   void (* /*entry*/)()) {
  asm("push {r3-r11, lr}\n"
      "vpush {s16-s31}\n"
      "str sp, [r0]\n"
      "mov sp, r1\n"
      "mov r4, r0\n"
      "blx r2\n"
      "ldr r0, [r4]\n"  // An interrupt can upset a load into sp itself (Arm's erratum 752419).
      "mov sp, r0\n"
      "vpop {s16-s31}\n"
      "pop {r3-r11, pc}");
}

}  // namespace ae::group::port
