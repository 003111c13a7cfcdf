// 64-bit division returns its quotient in r0:r1 and its remainder in r2:r3, which C cannot say.
.syntax unified

.macro divide name, implementation
  .section .text.\name, "ax"
  .global \name
  .thumb_func
\name:
  push {r6, lr}
  sub sp, #16
  add r6, sp, #8  // The third argument: where to put the remainder.
  str r6, [sp]
  bl \implementation
  ldrd r2, r3, [sp, #8]
  add sp, #16
  pop {r6, pc}
.endm

divide __aeabi_uldivmod, __udivmoddi4
divide __aeabi_ldivmod, __divmoddi4
