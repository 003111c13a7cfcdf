// In place of the C library's, which use `rep movsb`: an emulator does that one byte at a time.

#include <cstddef>
#include <cstdint>

namespace {

template <std::size_t Step>
[[gnu::always_inline]] inline void copy_by(char*& to, const char*& from, std::size_t& size) {
  for (; size >= Step; size -= Step, to += Step, from += Step) {
    __builtin_memcpy_inline(to, from, Step);
  }
}

template <std::size_t Step>
[[gnu::always_inline]] inline void fill_by(char*& to, int value, std::size_t& size) {
  for (; size >= Step; size -= Step, to += Step) __builtin_memset_inline(to, value, Step);
}

}  // namespace

extern "C" [[clang::no_builtin]] void* memcpy(void* to, const void* from, std::size_t size) {
  auto* out = static_cast<char*>(to);
  const auto* in = static_cast<const char*>(from);
  copy_by<128>(out, in, size);
  copy_by<8>(out, in, size);
  copy_by<1>(out, in, size);
  return to;
}

extern "C" [[clang::no_builtin]] void* memset(void* to, int value, std::size_t size) {
  auto* out = static_cast<char*>(to);
  fill_by<128>(out, value, size);
  fill_by<8>(out, value, size);
  fill_by<1>(out, value, size);
  return to;
}
