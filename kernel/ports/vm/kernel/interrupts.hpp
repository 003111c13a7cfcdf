// The local APIC and the I/O APICs.

#ifndef AE_PORTS_VM_KERNEL_INTERRUPTS_HPP
#define AE_PORTS_VM_KERNEL_INTERRUPTS_HPP

#include <cstdint>

#include "base/list.hpp"

namespace ae::vm {

// A device that raises interrupts. Several may share a line.
class interrupt_source : public listed {
 public:
  // Called from the kernel's own loop, never in the middle of it. It must lower the line.
  virtual void on_interrupt() = 0;

 protected:
  ~interrupt_source() = default;
};

enum class trigger : std::uint8_t { edge, level };

// Set by any device's interrupt. The kernel clears it before it looks at them all.
inline bool has_news = true;

void start_interrupts();
// `line` is a pin of the first I/O APIC, or from 24 up of microvm's second.
void listen(unsigned line, trigger how, interrupt_source& source);
// Tells the line's devices, or the clock, and lets the next interrupt come.
void serve_interrupt(std::uint64_t vector);

// The APIC's timer, which counts down and then interrupts once.
void start_countdown(std::uint32_t count);
std::uint32_t countdown_left();
// Without asking the APIC, which is slow in a VM.
bool is_counting_down();

}  // namespace ae::vm

#endif
