import { describeBoard } from "./describe.ts";
import { buttonToSupply, led, list, numbered } from "./shorthand.ts";

export const stm32f746Disco = describeBoard({
  name: "stm32f746-disco",
  title: "STM32F746 Discovery",
  part: "STM32F746",
  clock: { megahertz: 25, isCrystal: true },
  console: { tx: "PA9", rx: "PB7" },
  xbee: { tx: "PC6", rx: "PC7" },
  probe: { protocol: "stlink", boardIdPrefixes: ["0815"] },
  labels: {
    ...numbered("A", "PA0 PF10 PF9 PF8 PF7 PF6"),
    ...numbered("D", "PC7 PC6 PG6 PB4 PG7 PI0 PH6 PI3 PI2 PA15 PA8 PB15 PB14 PI1 PB9 PB8"),
    ...{ SDA: "PB9", SCL: "PB8" },
  },
  unlabelled: ["PI11"],
  ethernet: list("PA1 PA2 PA7 PC1 PC4 PC5 PG11 PG13 PG14"),
  devices: {
    led: led("PI1", "high"),
    button: buttonToSupply("PI11"),
    camera: { kind: "camera" },
    motion: { kind: "motion", pin: "D2" },
  },
});
