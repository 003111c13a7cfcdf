import { describeBoard } from "./describe.ts";
import { buttonToGround, led, range } from "./shorthand.ts";

export const nrf52840Mdk = describeBoard({
  name: "nrf52840-mdk",
  title: "nRF52840 MDK",
  part: "nRF52840",
  console: { tx: "P0.20", rx: "P0.19" },
  xbee: { tx: "P0.06", rx: "P0.07" },
  probe: { protocol: "daplink", boardIdPrefixes: ["1026"] },
  labels: {},
  unlabelled: [
    ...[...range("P0.", 2, 8, 2), ...range("P0.", 11, 17), ...range("P0.", 21, 31)],
    "P1.00",
  ],
  devices: {
    led: led("P0.22", "low"),
    led_red: led("P0.23", "low"),
    led_blue: led("P0.24", "low"),
    button: buttonToGround("P1.00"),
    motion: { kind: "motion", pin: "P0.02" },
  },
});
