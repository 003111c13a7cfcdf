import { describeBoard } from "./describe.ts";
import { buttonToGround, list, numbered } from "./shorthand.ts";

export const microbitV2 = describeBoard({
  name: "microbit-v2",
  title: "micro:bit v2",
  part: "nRF52833",
  console: { tx: "P0.06", rx: "P1.08" },
  xbee: { tx: "P0.03", rx: "P0.04" },
  probe: { protocol: "daplink", boardIdPrefixes: ["9903", "9904", "9905", "9906"] },
  labels: {
    ...numbered("P", "P0.02 P0.03 P0.04 P0.31 P0.28 P0.14 P1.05 P0.11 P0.10 P0.09 P0.30 P0.23"),
    ...{ P12: "P0.12", P13: "P0.17", P14: "P0.01", P15: "P0.13", P16: "P1.02" },
    ...{ P19: "P0.26", P20: "P1.00", SCL: "P0.26", SDA: "P1.00" },
    ...{ SPEAKER: "P0.00", INTERNAL_SCL: "P0.08", INTERNAL_SDA: "P0.16" },
  },
  unlabelled: [],
  matrix: {
    rows: list("P0.21 P0.22 P0.15 P0.24 P0.19"),
    columns: list("P0.28 P0.11 P0.31 P1.05 P0.30"),
  },
  devices: {
    led: { kind: "led" },
    display: { kind: "display" },
    button: buttonToGround("P5"),
    button_b: buttonToGround("P11"),
    motion: { kind: "motion", pin: "P0" },
  },
});
