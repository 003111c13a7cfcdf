// What program.ld defines, and the start-up that the kernel and a group have in common.

#ifndef AE_CPU_CORTEX_M_PROGRAM_HPP
#define AE_CPU_CORTEX_M_PROGRAM_HPP

#include <cstdint>
#include <cstring>

extern "C" {
// Only the addresses of these mean anything.
extern std::uint8_t ae_flash_start[], ae_ram_start[], ae_stack_top[];
extern std::uint8_t ae_data_image[], ae_data_start[], ae_data_end[];
extern std::uint8_t ae_bss_start[], ae_bss_end[];
extern void (*const ae_constructors_start[])(), (*const ae_constructors_end[])();
}

namespace ae::cortex_m {

// The empty assembly keeps the compiler from reasoning about a symbol as if it were an object.
template <class Object>
std::uintptr_t address_of(const Object* symbol) {
  asm("" : "+r"(symbol));
  return reinterpret_cast<std::uintptr_t>(symbol);
}

inline void load_static_data() {
  std::memcpy(ae_data_start, ae_data_image, address_of(ae_data_end) - address_of(ae_data_start));
  std::memset(ae_bss_start, 0, address_of(ae_bss_end) - address_of(ae_bss_start));
  asm volatile("" ::: "memory");
}

inline void run_constructors() {
  for (const auto* each = ae_constructors_start; address_of(each) < address_of(ae_constructors_end);
       ++each) {
    (*each)();
  }
}

}  // namespace ae::cortex_m

#endif
