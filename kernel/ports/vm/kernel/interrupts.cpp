#include "ports/vm/kernel/interrupts.hpp"

#include <array>

#include "ports/vm/kernel/cpu.hpp"
#include "ports/vm/kernel/panic.hpp"
#include "ports/vm/kernel/traps.hpp"

namespace ae::vm {
namespace {

namespace apic {
constexpr std::uintptr_t base = 0xfee0'0000;
constexpr std::uintptr_t task_priority = base + 0x80;
constexpr std::uintptr_t end_of_interrupt = base + 0xb0;
constexpr std::uintptr_t spurious = base + 0xf0;
constexpr std::uintptr_t timer = base + 0x320;
constexpr std::uintptr_t legacy_line = base + 0x350;
constexpr std::uintptr_t initial_count = base + 0x380;
constexpr std::uintptr_t current_count = base + 0x390;
constexpr std::uintptr_t divider = base + 0x3e0;
}  // namespace apic

constexpr unsigned pins_per_io_apic = 24;
constexpr unsigned line_count = 2 * pins_per_io_apic;
constexpr std::uint32_t timer_vector = vectors::first_interrupt + line_count;
constexpr std::uint32_t spurious_vector = vectors::count - 1;

std::array<list<interrupt_source>, line_count> sources;
bool is_timer_set = false;

}  // namespace

void start_interrupts() {
  // The two 8259s, which the firmware may have left on.
  write_port<std::uint8_t>(0x21, 0xff);
  write_port<std::uint8_t>(0xa1, 0xff);
  constexpr std::uint32_t enabled = 1U << 8U;
  constexpr std::uint32_t masked = 1U << 16U;
  constexpr std::uint32_t by_16 = 3;
  device_register(apic::spurious) = enabled | spurious_vector;
  device_register(apic::task_priority) = 0;
  device_register(apic::legacy_line) = masked;
  device_register(apic::divider) = by_16;
  device_register(apic::timer) = timer_vector;
}

void listen(unsigned line, trigger how, interrupt_source& source) {
  if (line >= line_count) give_up("a device is on an interrupt line that it does not know");
  sources[line].push_back(source);
  const std::uintptr_t io_apic = 0xfec0'0000 + (std::uintptr_t{line / pins_per_io_apic} * 0x1'0000);
  const auto write = [&](std::uint32_t index, std::uint32_t value) {
    device_register(io_apic) = index;
    device_register(io_apic + 0x10) = value;
  };
  const std::uint32_t redirection = 0x10 + (2 * (line % pins_per_io_apic));
  write(redirection + 1, 0);  // To the first CPU.
  write(redirection, (vectors::first_interrupt + line) | (how == trigger::level ? 1U << 15U : 0));
}

void serve_interrupt(std::uint64_t vector) {
  if (vector == spurious_vector) return;
  if (vector == timer_vector) is_timer_set = false;
  if (vector < timer_vector) {
    for (interrupt_source& each : sources[vector - vectors::first_interrupt]) each.on_interrupt();
    has_news = true;
  }
  device_register(apic::end_of_interrupt) = 0;
}

void start_countdown(std::uint32_t count) {
  device_register(apic::initial_count) = count;
  is_timer_set = count != 0;
}

std::uint32_t countdown_left() { return device_register(apic::current_count); }

bool is_counting_down() { return is_timer_set; }

}  // namespace ae::vm
