// A simulated board's peripherals are wasm-node's twins.

#include "library/hardware.hpp"

#include "library/matrix.hpp"

// The builder lets only a group of devices import from this module.
#define AE_TWIN(name) [[clang::import_module("hardware"), clang::import_name(#name)]]

namespace ae::twin {

AE_TWIN(set_pin) void set_pin(int pin, int mode);
AE_TWIN(read_pin) bool read_pin(int pin);
AE_TWIN(read_adc) std::int32_t read_adc(int pin);
AE_TWIN(read_millicelsius) std::int32_t read_millicelsius();
AE_TWIN(set_pwm) void set_pwm(int pin, std::uint32_t period, std::uint32_t high);
AE_TWIN(transfer_i2c)
bool transfer_i2c(int unit, int address, const void* out, std::size_t out_size, void* in,
                  std::size_t in_size);
AE_TWIN(read_flash) void read_flash(std::uint32_t address, void* into, std::size_t size);
AE_TWIN(write_flash) bool write_flash(std::uint32_t address, std::uint32_t word);
AE_TWIN(erase_flash) bool erase_flash(std::uint32_t address);
AE_TWIN(settle_flash) bool settle_flash();
AE_TWIN(show_matrix) void show_matrix(int layer, std::uint32_t picture);
AE_TWIN(read_frame) bool read_frame(void* into, std::size_t size);
AE_TWIN(draw_panel) void draw_panel(const void* contents, std::size_t size);
AE_TWIN(draw_panel_picture) void draw_panel_picture(int width, const void* from, std::size_t size);

}  // namespace ae::twin

namespace ae::hardware {

void set_pin(pin which, pin_mode mode) { twin::set_pin(which, static_cast<int>(mode)); }
bool read_pin(pin which) { return twin::read_pin(which); }

std::int32_t read_adc(route input) { return twin::read_adc(input.at); }
std::int32_t read_millicelsius() { return twin::read_millicelsius(); }

void set_pwm(route output, std::uint32_t period_micros, std::uint32_t high_micros) {
  twin::set_pwm(output.at, period_micros, high_micros);
}

void start_i2c(route /*scl*/, route /*sda*/) {}

bool transfer_i2c(std::uint8_t unit, std::uint8_t address, std::span<const std::uint8_t> out,
                  std::span<std::uint8_t> in) {
  return twin::transfer_i2c(unit, address, out.data(), out.size(), in.data(), in.size());
}

void read_flash(std::uint32_t address, std::span<std::uint8_t> into) {
  twin::read_flash(address, into.data(), into.size());
}
bool write_flash(std::uint32_t address, std::uint32_t word) {
  return twin::write_flash(address, word);
}
bool erase_flash(std::uint32_t address) { return twin::erase_flash(address); }
bool settle_flash() { return twin::settle_flash(); }

bool read_frame(std::span<std::uint8_t> into) { return twin::read_frame(into.data(), into.size()); }

void draw_panel(std::span<const std::uint8_t> contents) {
  twin::draw_panel(contents.data(), contents.size());
}
void draw_panel_picture(std::uint16_t width, std::span<const std::uint8_t> pixels) {
  twin::draw_panel_picture(width, pixels.data(), pixels.size());
}

}  // namespace ae::hardware

// Scanning would wake a simulated node 500 times a second, to no visible end.
void ae::matrix::show(const pins& /*wiring*/, layer which, picture wanted) {
  twin::show_matrix(static_cast<int>(which), wanted);
}
