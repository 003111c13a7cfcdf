/** By what a platform's name holds, the nearest first. The later ones have links that it lacks. */
const families: [RegExp, string[]][] = [
  [/micro:?_?bit/i, ["microbit-v2", "stm32f746-disco"]],
  [/nrf/i, ["nrf52840-dk", "stm32f746-disco"]],
  [/stm32_?f7/i, ["stm32f746-disco"]],
  [/stm32/i, ["stm32f746-nucleo"]],
  [/hosted|linux|rasp|rpi/i, ["linux"]],
  [/x86|amd64|firecracker|qemu|(^|_)vm/i, ["x86-64-vm", "linux"]],
  [/mcu|microcontroller|cortex|esp32|avr/i, ["stm32f746-disco"]],
  [/wasm|browser/i, ["browser", "nodejs"]],
];

/** The platforms here that a name such as `raspberry_pi3` points to, if it tells the hardware. */
export function familyOf(clue: string): string[] | undefined {
  return families.find(([pattern]) => pattern.test(clue))?.[1];
}
