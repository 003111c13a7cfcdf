// The Arm run-time ABI's entry points that live in compiler-rt's arm/ folder, which the
// emscripten package leaves out.
#include <string.h>

#define MEMORY_FUNCTIONS(alignment)                                                               \
  void __aeabi_memcpy##alignment(void* to, const void* from, size_t n) { memcpy(to, from, n); }   \
  void __aeabi_memmove##alignment(void* to, const void* from, size_t n) { memmove(to, from, n); } \
  void __aeabi_memset##alignment(void* to, size_t n, int byte) { memset(to, byte, n); }           \
  void __aeabi_memclr##alignment(void* to, size_t n) { memset(to, 0, n); }

MEMORY_FUNCTIONS()
MEMORY_FUNCTIONS(4)
MEMORY_FUNCTIONS(8)

// For a NaN, __ledf2 answers "greater" and __gedf2 "less", so that every comparison is false.
int __ledf2(double, double);
int __gedf2(double, double);

// These take their arguments in core registers, even under the hard-float ABI.
#define CORE_REGISTERS __attribute__((pcs("aapcs")))
CORE_REGISTERS int __aeabi_dcmpeq(double a, double b) { return __ledf2(a, b) == 0; }
CORE_REGISTERS int __aeabi_dcmplt(double a, double b) { return __ledf2(a, b) < 0; }
CORE_REGISTERS int __aeabi_dcmple(double a, double b) { return __ledf2(a, b) <= 0; }
CORE_REGISTERS int __aeabi_dcmpge(double a, double b) { return __gedf2(a, b) >= 0; }
CORE_REGISTERS int __aeabi_dcmpgt(double a, double b) { return __gedf2(a, b) > 0; }
