#include "ports/vm/kernel/panic.hpp"

#include <array>

#include "base/fault.hpp"
#include "node/port.hpp"
#include "ports/vm/devices/console.hpp"
#include "ports/vm/kernel/clock.hpp"
#include "ports/vm/program.hpp"

namespace ae::vm {
namespace {

void say_why(std::string_view reason, std::uintptr_t address) {
  console::print("\r\nThe node's kernel has stopped: ");
  console::print(reason);
  if (address != 0) {
    console::print(" at 0x");
    for (unsigned shift = 64; shift > 0; shift -= 4) {
      console::put("0123456789abcdef"[(address >> (shift - 4)) & 15U]);
    }
  }
  console::print(".\r\n");
}

}  // namespace

void panic(std::string_view reason, std::uintptr_t address) {
  say_why(reason, address);
  restart_machine();
}

void give_up(std::string_view reason) {
  say_why(reason, 0);
  while (true) asm volatile("hlt");
}

void restart_machine() {
  const micros end = now() + kernel::port::least_downtime;
  while (now() < end) __builtin_ia32_pause();
  // With no table of handlers, a fault resets any machine, whatever devices it lacks.
  static constexpr std::array<std::uint16_t, 5> no_handlers{};
  asm volatile("lidt %0" : : "m"(no_handlers));
  __builtin_trap();
}

}  // namespace ae::vm

void ae::fail(fault reason) {
  vm::panic(reason == fault::out_of_memory ? "it is out of memory" : "it failed a check of its own",
            vm::address_of(__builtin_return_address(0)));
}
