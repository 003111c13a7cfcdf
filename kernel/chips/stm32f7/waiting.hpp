#ifndef AE_CHIPS_STM32F7_WAITING_HPP
#define AE_CHIPS_STM32F7_WAITING_HPP

#include <cstdint>

#include "chips/stm32f7/timers.hpp"

namespace ae::stm32f7 {

// The condition has the last word, so that being preempted does not pass for a timeout.
template <class Condition>
bool holds_within(std::uint32_t limit_micros, Condition holds) {
  const std::uint32_t start = timers::microseconds[timers::count];
  while (true) {
    const bool is_late = timers::microseconds[timers::count] - start > limit_micros;
    if (holds()) return true;
    if (is_late) return false;
  }
}

inline void wait_at_least(std::uint32_t length_micros) {
  holds_within(length_micros, [] { return false; });
}

}  // namespace ae::stm32f7

#endif
