// What a board's loader and its updater have in common.

#ifndef AE_CPU_CORTEX_M_UPDATE_SLOTS_HPP
#define AE_CPU_CORTEX_M_UPDATE_SLOTS_HPP

#include <cstdint>

#include "cpu/cortex_m/kernel/chip.hpp"
#include "update/flash.hpp"

namespace ae::cortex_m {

// Defined by generated C++.
extern const update::layout these_slots;
extern const std::uint32_t this_platform;

// Hashing a slot or erasing a sector takes a good part of the watchdog's time, so each feeds it.
class slot_flash final : public update::flash {
 public:
  byte_view view(update::address start, std::uint32_t size) override {
    chip::feed_watchdog();
    return {reinterpret_cast<const std::uint8_t*>(start), size};
  }

  bool starts_unit(update::address place) override { return chip::erase_size_at(place) != 0; }

  bool erase(update::address unit) override {
    chip::feed_watchdog();
    return chip::erase_flash(unit) && is_blank(unit, chip::erase_size_at(unit));
  }

  bool program(update::address place, std::uint32_t word) override {
    return chip::program_flash(place, word);
  }
};

}  // namespace ae::cortex_m

#endif
