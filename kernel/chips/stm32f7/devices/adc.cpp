// Single conversions of 12 bits. A converter is on only while it measures.

#include "chips/stm32f7/pins.hpp"
#include "chips/stm32f7/waiting.hpp"
#include "library/hardware.hpp"

namespace ae::stm32f7 {
namespace {

constexpr peripheral converter(unsigned unit) {
  return {0x4001'2000U + (0x100U * (unit - 1)), bus::apb2, static_cast<std::uint8_t>(7 + unit)};
}

// What the three converters share. Their clock may be 36 MHz at most, and a quarter makes it 27.
void set_up_converters(bool with_internal_sources) {
  constexpr registers common{0x4001'2300};
  constexpr std::uint32_t control = 0x04;
  constexpr std::uint32_t a_quarter_of_apb2 = 1U << 16U;
  constexpr std::uint32_t sensor_and_reference_on = 1U << 23U;
  converter(1).power_on();
  common[control] = a_quarter_of_apb2 | (with_internal_sources ? sensor_and_reference_on : 0);
}

std::int32_t convert(const peripheral& adc, std::uint32_t channel) {
  constexpr std::uint32_t status = 0x00;
  constexpr std::uint32_t control = 0x08;
  constexpr std::uint32_t sampling_from_channel_10 = 0x0C;
  constexpr std::uint32_t sampling_from_channel_0 = 0x10;
  constexpr std::uint32_t first_in_sequence = 0x34;
  constexpr std::uint32_t data = 0x4C;
  constexpr std::uint32_t on = 1U << 0U;
  constexpr std::uint32_t start = 1U << 30U;
  constexpr std::uint32_t converted = 1U << 1U;
  // 18 us: the temperature sensor needs 10, and it suits a source of some tens of kilohms.
  constexpr std::uint32_t for_480_cycles = 7;
  // The converter needs 3 us to wake, and the internal sources 10.
  constexpr std::uint32_t waking_micros = 10;

  adc.power_on();
  adc[channel < 10 ? sampling_from_channel_0 : sampling_from_channel_10] = for_480_cycles
                                                                           << (3 * (channel % 10));
  adc[first_in_sequence] = channel;
  adc[control] = on;
  wait_at_least(waking_micros);
  adc[status] = 0;
  adc[control] = on | start;
  const bool is_done = holds_within(1000, [&] { return adc.has(status, converted); });
  const std::int32_t reading =
      is_done ? static_cast<std::int32_t>(adc[data]) : hardware::no_reading;
  adc[control] = 0;
  return reading;
}

// What this very chip read in the factory, with a supply of 3.3 V.
struct calibration {
  std::uint16_t reference;
  std::uint16_t at_30_celsius;
  std::uint16_t at_110_celsius;
};

std::int32_t millicelsius_of(std::int32_t sensor, std::int32_t reference) {
  const auto& factory = *reinterpret_cast<const volatile calibration*>(0x1FF0'F44A);
  const std::int32_t cool = factory.at_30_celsius;
  const std::int32_t span = factory.at_110_celsius - cool;
  if (sensor < 0 || reference <= 0 || span <= 0) return hardware::no_reading;
  // The reference tells how far today's supply is from the factory's: 1% would be 3 degrees.
  const float at_3v3 = static_cast<float>(sensor * factory.reference) / reference;
  return 30'000 + static_cast<std::int32_t>(80'000 * (at_3v3 - cool) / span);
}

}  // namespace
}  // namespace ae::stm32f7

namespace ae::hardware {

std::int32_t read_adc(route input) {
  stm32f7::connect_pin(input.at, {.mode = stm32f7::pin_mode::analog});
  stm32f7::set_up_converters(false);
  return stm32f7::convert(stm32f7::converter(input.unit), input.channel);
}

std::int32_t read_millicelsius() {
  constexpr std::uint32_t reference_channel = 17;
  constexpr std::uint32_t sensor_channel = 18;
  stm32f7::set_up_converters(true);
  const std::int32_t reference = stm32f7::convert(stm32f7::converter(1), reference_channel);
  const std::int32_t sensor = stm32f7::convert(stm32f7::converter(1), sensor_channel);
  stm32f7::set_up_converters(false);
  return stm32f7::millicelsius_of(sensor, reference);
}

}  // namespace ae::hardware
