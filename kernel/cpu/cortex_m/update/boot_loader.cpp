// The program at the start of flash on a board that has `updates`. It has no static data, and
// leaves the clocks as a reset does, so an image starts as it would without it.

#include <array>

#include "cpu/cortex_m/cpu.hpp"
#include "cpu/cortex_m/program.hpp"
#include "cpu/cortex_m/update/slots.hpp"
#include "update/loader.hpp"

namespace ae::cortex_m {

// The image builder fills it in for a flasher. docs/internals/formats.md has the format.
extern "C" [[gnu::used, gnu::section(".header")]] const std::array<std::uint32_t, 7>
    ae_image_header{};

extern "C" [[noreturn]] void ae_start() {
  // It ends the trial of an image that hangs before starting it.
  chip::start_watchdog();
  slot_flash chip;
  if (const auto index = update::choose_slot(chip, these_slots)) {
    const std::uintptr_t vectors = these_slots.slots[*index];
    chip::feed_watchdog();
    asm volatile("msr msp, %0\n bx %1" ::"r"(reg(vectors)), "r"(reg(vectors + 4)) : "memory");
  }
  // The watchdog brings it back here, in case the flash was only misread.
  while (true) asm volatile("wfi");
}

// A micro:bit v2 refuses an image that has no handlers for the three kinds of fault.
struct loader_vectors {
  void* stack_top = ae_stack_top;
  handler reset = ae_start;
  std::array<handler, 5> faults = {reset_system, reset_system, reset_system, reset_system,
                                   reset_system};
};

[[gnu::used, gnu::section(".head.0")]] constexpr loader_vectors vectors;

}  // namespace ae::cortex_m
