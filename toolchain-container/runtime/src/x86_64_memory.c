// musl's portable memcpy and memset move four or eight bytes at a time. The CPU's own string
// instructions are several times quicker, but slow to start, so short runs go by words.
#include <stddef.h>
#include <stdint.h>

enum { short_run = 128, word = sizeof(uint64_t) };

void* memcpy(void* restrict to, const void* restrict from, size_t size) {
  char* out = to;
  const char* in = from;
  if (size > short_run) {
    __asm__ volatile("rep movsb" : "+D"(out), "+S"(in), "+c"(size) : : "memory");
    return to;
  }
  for (; size >= word; size -= word, out += word, in += word) {
    __builtin_memcpy_inline(out, in, word);
  }
  while (size-- > 0) *out++ = *in++;
  return to;
}

void* memset(void* to, int value, size_t size) {
  char* out = to;
  if (size > short_run) {
    __asm__ volatile("rep stosb" : "+D"(out), "+c"(size) : "a"(value) : "memory");
    return to;
  }
  for (; size >= word; size -= word, out += word) __builtin_memset_inline(out, value, word);
  while (size-- > 0) *out++ = (char)value;
  return to;
}
