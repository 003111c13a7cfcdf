import { describeBoard } from "./describe.ts";
import { buttonToSupply, led, list, numbered, range } from "./shorthand.ts";

export const stm32f746Nucleo = describeBoard({
  name: "stm32f746-nucleo",
  title: "STM32F746 Nucleo",
  part: "STM32F746",
  clock: { megahertz: 8, isCrystal: false },
  console: { tx: "PD8", rx: "PD9" },
  xbee: { tx: "PG14", rx: "PG9" },
  probe: { protocol: "stlink", boardIdPrefixes: ["0816"] },
  labels: {
    ...numbered("A", "PA3 PC0 PC3 PF3 PF5 PF10"),
    ...numbered("D", "PG9 PG14 PF15 PE13 PF14 PE11 PE9 PF13 PF12 PD15 PD14 PA7 PA6 PA5 PB9 PB8"),
    ...{ SDA: "PB9", SCL: "PB8" },
  },
  // The morpho headers have every pin of the chip, bar those of its crystals.
  unlabelled: [
    ...["PA", "PB", "PD", "PE", "PF", "PG"].flatMap((port) => range(port, 0, 15)),
    ...range("PC", 0, 13),
  ],
  alwaysDriven: list("PA1 PA7 PC4 PC5"),
  ethernet: list("PA1 PA2 PA7 PC1 PC4 PC5 PG11 PG13 PB13"),
  devices: {
    led: led("PB0", "high"),
    led_blue: led("PB7", "high"),
    led_red: led("PB14", "high"),
    button: buttonToSupply("PC13"),
    motion: { kind: "motion", pin: "D2" },
  },
});
