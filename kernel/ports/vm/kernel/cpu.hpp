// Instructions and registers of x86-64 that C++ has no words for.

#ifndef AE_PORTS_VM_KERNEL_CPU_HPP
#define AE_PORTS_VM_KERNEL_CPU_HPP

#include <cstdint>

namespace ae::vm {

template <class Value>
Value read_port(std::uint16_t port) {
  Value value;
  asm volatile("in %1, %0" : "=a"(value) : "d"(port) : "memory");
  return value;
}

template <class Value>
void write_port(std::uint16_t port, Value value) {
  asm volatile("out %0, %1" : : "a"(value), "d"(port) : "memory");
}

// The kernel sees all of the first 4 GiB at their physical addresses.
template <class Value = std::uint32_t>
volatile Value& device_register(std::uintptr_t address) {
  return *reinterpret_cast<volatile Value*>(address);
}

struct cpu_facts {
  std::uint32_t eax, ebx, ecx, edx;
};

// All zeros for a leaf that the CPU lacks.
inline cpu_facts ask_cpu(std::uint32_t leaf) {
  const auto ask = [](std::uint32_t asked) {
    cpu_facts told{};
    asm("cpuid"
        : "=a"(told.eax), "=b"(told.ebx), "=c"(told.ecx), "=d"(told.edx)
        : "a"(asked), "c"(0));
    return told;
  };
  return leaf <= ask(leaf & 0x8000'0000U).eax ? ask(leaf) : cpu_facts{};
}

inline void write_msr(std::uint32_t number, std::uint64_t value) {
  asm volatile("wrmsr" : : "c"(number), "a"(value), "d"(value >> 32U));
}

// Also forgets all that the CPU has cached of a group's pages.
inline void load_page_tables(std::uintptr_t root) {
  asm volatile("mov %0, %%cr3" : : "r"(root) : "memory");
}

inline std::uintptr_t faulting_address() {
  std::uintptr_t address = 0;
  asm volatile("mov %%cr2, %0" : "=r"(address));
  return address;
}

inline void set_cr4_bits(std::uint64_t bits) {
  asm volatile("mov %%cr4, %%rax\n or %0, %%rax\n mov %%rax, %%cr4"
               :
               : "r"(bits)
               : "rax", "memory");
}

}  // namespace ae::vm

#endif
