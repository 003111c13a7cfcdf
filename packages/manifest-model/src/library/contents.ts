// The library's interfaces and each of its services' service.yaml. They are text in a module because
// the browser checks projects too. A service's C++ is in kernel/library/NAME.

import { cameraLidl, panelLidl } from "./camera-and-panel.ts";

export const libraryLidl = `namespace ambience;

service led {
    /// Gives the new state.
    set(on: bool) -> bool;
    /// Gives the new state.
    toggle() -> bool;
    is_on() -> bool;
}

service button {
    is_pressed() -> bool;
    /// Gives true at the next such change, or times out.
    wait_for_press() -> bool;
    /// Gives true at the next such change, or times out.
    wait_for_release() -> bool;
}

service motion {
    is_moving() -> bool;
    wait_for_motion() -> bool;
    wait_for_stillness() -> bool;
}

service thermometer {
    celsius() -> f32;
}

service display {
    /// From the top left.
    set_pixel(x: u8, y: u8, on: bool) -> bool;
    /// From the top. A row's five bits read as it looks: 16 is its leftmost pixel.
    show(rows: array<u8, 5>) -> bool;
    show_text(text: string) -> bool;
    clear() -> bool;
    rows() -> array<u8, 5>;
}

service storage {
    size() -> u32;
    block_size() -> u32;
    read(offset: u32, count: u32) -> vector<u8>;
    /// Whole words of 4 bytes, onto words that are erased.
    write(offset: u32, bytes: span<u8>) -> bool;
    erase(block: u32) -> bool;
}

service gpio {
    read() -> bool;
    write(high: bool) -> bool;
    /// Makes it an input again.
    release() -> bool;
}

service adc {
    /// 0 to 4095.
    read() -> u16;
    volts() -> f32;
}

service pwm {
    set(period_micros: u32, high_micros: u32) -> bool;
}

service i2c {
    transfer(address: u8, write: span<u8>, read_count: u8) -> vector<u8>;
}
${cameraLidl}${panelLidl}`;

const route = '"array<u16, 4>"';
const matrix = '"array<u16, 10>"';
const watched = "pin: u16, mode: u8, active_high: bool, debounce_micros: u32";
const driver = (served: string, config: string) =>
  `implements: ambience::${served}\nconfig: { ${config} }\n`;

/** Only the planner makes instances of these, and fills in their config. */
export const drivers = {
  led: driver("led", "pin: u16, active_high: bool"),
  pixel: driver("led", `pins: ${matrix}`),
  button: driver("button", watched),
  motion: driver("motion", watched),
  thermometer: driver("thermometer", ""),
  display: driver("display", `pins: ${matrix}`),
  storage: driver("storage", "start: u32, size: u32, block_size: u32"),
  gpio: driver("gpio", "pin: u16, input_mode: u8, first_mode: u8"),
  adc: driver("adc", `route: ${route}`),
  pwm: driver("pwm", `route: ${route}`),
  i2c: driver("i2c", `scl: ${route}, sda: ${route}`),
  camera: driver("camera", ""),
  panel: driver("panel", ""),
};
