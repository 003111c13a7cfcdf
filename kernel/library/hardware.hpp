// All that the device services know of a chip. Each chip implements it in chips/NAME/devices, and
// the wasm port as imports. It is linked only into a node's group of devices.
//
// That group is unprivileged and takes no interrupts, so every function polls, with a bound. It may
// be preempted anywhere, and may restart while the chip does not: a `start` function, or `set_pin`,
// must work whatever state the peripheral is in, and turns on the clocks that it needs.

#ifndef AE_LIBRARY_HARDWARE_HPP
#define AE_LIBRARY_HARDWARE_HPP

#include <cstddef>
#include <cstdint>
#include <span>

namespace ae::hardware {

// 32 * port + number.
using pin = std::uint16_t;

enum class pin_mode : std::uint8_t { floating, pulled_up, pulled_down, output_low, output_high };

// An output has its level before it is driven, so it does not glitch.
void set_pin(pin which, pin_mode mode);
// The level at the pin, be it an input or an output.
bool read_pin(pin which);

// How a pin reaches a peripheral. The planner chooses it, and gives no timer or bus to two devices.
struct route {
  pin at;
  // As the chip's manual numbers them: PWM0 and TWIM0 are 0, and ADC3, TIM3 and I2C3 are 3.
  std::uint8_t unit;
  // Likewise: AIN0 and ADC_IN0 are 0, and TIM_CH1 is 1.
  std::uint8_t channel;
  // The STM32's alternate function.
  std::uint8_t function;
};

// What a measurement gives when the converter does not answer.
inline constexpr std::int32_t no_reading = INT32_MIN;

// These two set their converter up for one measurement, so that devices can share it.
// 0 at ground, and `adc_full_scale` at 3.3 V.
std::int32_t read_adc(route input);
inline constexpr std::int32_t adc_full_scale = 4095;
inline constexpr std::int32_t adc_full_scale_millivolts = 3300;
// Of the chip's die.
std::int32_t read_millicelsius();

// Starts or changes a wave that is high for the first part of each period, which may be none of it
// or all. `period_micros` is from `shortest_period` to `longest_period`.
void set_pwm(route output, std::uint32_t period_micros, std::uint32_t high_micros);
inline constexpr std::uint32_t shortest_period = 10;
inline constexpr std::uint32_t longest_period = 250'000;

// A master at 100 kHz, with the chip's pull-ups on. Both routes have the same unit.
void start_i2c(route scl, route sda);
// Writes, and then reads after a repeated start. Either part may be empty, but not both. Each is in
// RAM and at most `longest_transfer` bytes. False on a missing acknowledgement or a stuck bus.
bool transfer_i2c(std::uint8_t unit, std::uint8_t address, std::span<const std::uint8_t> out,
                  std::span<std::uint8_t> in);
inline constexpr std::size_t longest_transfer = 255;

// Addresses are the chip's own, and the caller keeps them within the storage part of flash.
void read_flash(std::uint32_t address, std::span<std::uint8_t> into);
// Programs one aligned word, which is erased. These two return once `read_flash` would see the
// change, and give false if the controller reports an error.
bool write_flash(std::uint32_t address, std::uint32_t word);
// Erases the page or sector that starts there.
bool erase_flash(std::uint32_t address);
// Ends each use of the flash, for where a disk stands in for it. Once it has returned, the changes
// outlast the power. False if they may not, or if what was read since the last is not to be
// trusted.
bool settle_flash();

// Grey levels, in rows from the top. Only the simulator has a camera; elsewhere this gives false.
bool read_frame(std::span<std::uint8_t> into);
inline constexpr std::uint16_t frame_width = 128;
inline constexpr std::uint16_t frame_height = 96;

// Only a tab has these two. `contents` is a lidl message of one `ambience::panel_contents`.
void draw_panel(std::span<const std::uint8_t> contents);
void draw_panel_picture(std::uint16_t width, std::span<const std::uint8_t> pixels);

}  // namespace ae::hardware

#endif
