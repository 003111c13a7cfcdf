#include "ports/vm/devices/entropy.hpp"

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/panic.hpp"

namespace ae::vm::entropy {

void start() {
  if ((ask_cpu(1).ecx & (1U << 30U)) == 0) panic("the machine has no source of entropy");
}

std::uint32_t next_word() {
  std::uint32_t word = 0;
  for (bool is_ready = false; !is_ready;) asm volatile("rdrand %0" : "=r"(word), "=@ccc"(is_ready));
  return word;
}

}  // namespace ae::vm::entropy
