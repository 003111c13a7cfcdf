// In place of the C library's, which take five times the flash, and longer over a small record.
// An Armv7-M core loads and stores a single word at any address, but several only if aligned.

#include <cstddef>

// It goes upwards, and loads each part before it stores it, which `memmove` counts on.
extern "C" [[gnu::naked]] void* memcpy(void* /*to*/, const void* /*from*/, std::size_t /*size*/) {
  asm("mov r12, r0\n"
      "orr r3, r0, r1\n"
      "lsls r3, #30\n"
      "bne 3f\n"
      "subs r2, #24\n"
      "blo 2f\n"
      "push {r4-r6, r8, r9}\n"  // Not r7 or lr, which a crash's report reads.
      "1: ldm r1!, {r3-r6, r8, r9}\n"
      "stm r12!, {r3-r6, r8, r9}\n"
      "subs r2, #24\n"
      "bhs 1b\n"
      "pop {r4-r6, r8, r9}\n"
      "2: adds r2, #24\n"
      "3: subs r2, #4\n"
      "blo 5f\n"
      "4: ldr r3, [r1], #4\n"
      "str r3, [r12], #4\n"
      "subs r2, #4\n"
      "bhs 4b\n"
      "5: adds r2, #4\n"
      "beq 7f\n"
      "6: ldrb r3, [r1], #1\n"
      "strb r3, [r12], #1\n"
      "subs r2, #1\n"
      "bne 6b\n"
      "7: bx lr");
}

extern "C" [[gnu::naked]] void* memmove(void* /*to*/, const void* /*from*/, std::size_t /*size*/) {
  asm("subs r3, r0, r1\n"
      "cmp r3, r2\n"
      "bhs memcpy\n"  // `to` is not inside the source.
      "b 2f\n"
      "1: ldr r3, [r1, r2]\n"
      "str r3, [r0, r2]\n"
      "2: subs r2, #4\n"
      "bhs 1b\n"
      "adds r2, #4\n"
      "b 4f\n"
      "3: ldrb r3, [r1, r2]\n"
      "strb r3, [r0, r2]\n"
      "4: subs r2, #1\n"
      "bhs 3b\n"
      "bx lr");
}

extern "C" [[gnu::naked]] void* memset(void* /*to*/, int /*value*/, std::size_t /*size*/) {
  asm("mov r12, r0\n"
      "bfi r1, r1, #8, #8\n"
      "bfi r1, r1, #16, #16\n"
      "lsls r3, r0, #30\n"
      "bne 3f\n"
      "mov r3, r1\n"
      "subs r2, #24\n"
      "blo 2f\n"
      "1: stm r12!, {r1, r3}\n"
      "stm r12!, {r1, r3}\n"
      "stm r12!, {r1, r3}\n"
      "subs r2, #24\n"
      "bhs 1b\n"
      "2: adds r2, #24\n"
      "3: subs r2, #4\n"
      "blo 5f\n"
      "4: str r1, [r12], #4\n"
      "subs r2, #4\n"
      "bhs 4b\n"
      "5: adds r2, #4\n"
      "beq 7f\n"
      "6: strb r1, [r12], #1\n"
      "subs r2, #1\n"
      "bne 6b\n"
      "7: bx lr");
}
