// One use of the flash controller. The option bytes have a lock of their own, which nothing opens.

#ifndef AE_CHIPS_STM32F7_FLASH_OPERATION_HPP
#define AE_CHIPS_STM32F7_FLASH_OPERATION_HPP

#include <cstdint>

#include "chips/stm32f7/peripheral.hpp"
#include "chips/stm32f7/waiting.hpp"

namespace ae::stm32f7 {

class flash_operation {
 public:
  static constexpr std::uint32_t program = 1U << 0U;
  static constexpr std::uint32_t erase(std::uint32_t sector) { return 1U << 1U | sector << 3U; }

  explicit flash_operation(std::uint32_t kind) {
    constexpr std::uint32_t keys = 0x04;
    // For a supply of 2.7 V and above.
    constexpr std::uint32_t a_word_at_a_time = 2U << 8U;
    // A key that it does not expect is a bus fault.
    if (flash_control.has(control, locked)) {
      flash_control[keys] = 0x4567'0123;
      flash_control[keys] = 0xCDEF'89AB;
    }
    flash_control[status] = errors;
    flash_control[control] = kind | a_word_at_a_time;
    // The controller and the flash are on different buses, and the core keeps no order between
    // them.
    cortex_m::barrier();
  }

  ~flash_operation() { flash_control[control] = before_; }
  flash_operation(const flash_operation&) = delete;
  flash_operation& operator=(const flash_operation&) = delete;

  void start_erasing() const { flash_control.set(control, start); }

  [[nodiscard]] bool succeeds() const {
    constexpr std::uint32_t limit_micros = 4'000'000;
    cortex_m::barrier();
    return holds_within(limit_micros, [] { return !flash_control.has(status, busy); }) &&
           !flash_control.has(status, errors);
  }

  // For the kernel and the boot loader, which the watchdog covers. The loader has no timer.
  [[nodiscard]] bool await() const {
    cortex_m::barrier();
    while (flash_control.has(status, busy)) {
    }
    return !flash_control.has(status, errors);
  }

 private:
  static constexpr std::uint32_t status = 0x0C;
  static constexpr std::uint32_t control = 0x10;
  static constexpr std::uint32_t busy = 1U << 16U;
  static constexpr std::uint32_t errors = 0xF2;
  static constexpr std::uint32_t start = 1U << 16U;
  static constexpr std::uint32_t locked = 1U << 31U;

  // Locked, unless the kernel has preempted a driver that is part of the way through its own.
  std::uint32_t before_ = flash_control[control] & ~start;
};

}  // namespace ae::stm32f7

#endif
