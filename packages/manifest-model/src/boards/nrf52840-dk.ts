import { describeBoard } from "./describe.ts";
import { buttonToGround, led, list, numbered, range } from "./shorthand.ts";

export const nrf52840Dk = describeBoard({
  name: "nrf52840-dk",
  title: "nRF52840 DK",
  part: "nRF52840",
  console: { tx: "P0.06", rx: "P0.08" },
  xbee: { tx: "P1.02", rx: "P1.01" },
  labels: {
    ...numbered("A", "P0.03 P0.04 P0.28 P0.29 P0.30 P0.31"),
    ...numbered("D", [...range("P1.", 1, 8, 2), ...range("P1.", 10, 15)].join(" ")),
    ...{ SDA: "P0.26", SCL: "P0.27" },
  },
  unlabelled: [...list("P0.02 P0.24 P0.25 P1.00 P1.09"), ...range("P0.", 11, 16)],
  devices: {
    led: led("P0.13", "low"),
    led2: led("P0.14", "low"),
    led3: led("P0.15", "low"),
    led4: led("P0.16", "low"),
    button: buttonToGround("P0.11"),
    button2: buttonToGround("P0.12"),
    button3: buttonToGround("P0.24"),
    button4: buttonToGround("P0.25"),
    motion: { kind: "motion", pin: "D2" },
  },
});
