import { loadProject } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { Memory } from "../src/host/memory.ts";
import { Twins } from "../src/simulation/twins/twins.ts";

const { plan } = loadProject(
  new Map([
    ["pictures/grey.pgm", "P2 1 1 255 77"],
    [
      "deployment.yaml",
      `format: 1
nodes:
  trap: { platform: stm32f746-disco, devices: { camera: { scene: 3 }, motion: {} } }
  post: { platform: microbit-v2, devices: { motion: { scene: 3, active: low } } }`,
    ],
  ]),
);

function world(seed: number) {
  const clock = { micros: 0 };
  const twins = new Twins(plan, { seed, now: () => clock.micros });
  const memory = new Memory();
  memory.moveTo(new ArrayBuffer(128 * 96));
  const { read_frame } = twins.hardwareOf("trap").imports({ memory, spend() {} });
  return {
    twins,
    frameAt(micros: number) {
      clock.micros = micros;
      read_frame(0, 128 * 96);
      return Buffer.from(memory.range(0, 128 * 96));
    },
    sensesAt(micros: number, sensor: string) {
      clock.micros = micros;
      return twins.states().get(sensor).input;
    },
  };
}

const warmPixels = (frame: Buffer) =>
  frame.subarray(128 * 25).filter((level) => level > 150).length;

test("a seed decides the frames, and no two of a run are alike", () => {
  const [first, again, other] = [world(1), world(1), world(2)];
  const frame = first.frameAt(1e6);
  expect(again.frameAt(1e6).equals(frame)).toBe(true);
  expect(other.frameAt(1e6).equals(frame)).toBe(false);
  expect(first.frameAt(1e6).equals(frame)).toBe(false);
  expect(first.twins.outputOf("trap.camera")).toBe(2);
});

test("a visitor is in the frame while the sensors of its scene sense it, but the wind is not", () => {
  const { frameAt, sensesAt } = world(1);
  const times = [0, 1e6, 2.5e6, 4e6, 13e6];
  expect(times.map((at) => sensesAt(at, "post.motion"))).toEqual([false, true, false, true, true]);
  expect(times.map((at) => warmPixels(frameAt(at)) > 100)).toEqual([
    false,
    true,
    false,
    true,
    false,
  ]);
  expect(sensesAt(1e6, "trap.motion")).toBe(false);
});

test("a camera that is set to a view ends the visits", () => {
  const { twins, frameAt, sensesAt } = world(1);
  twins.set("trap.camera", "pictures/grey.pgm");
  expect(new Set(frameAt(1e6))).toEqual(new Set([77]));
  expect(sensesAt(1e6, "post.motion")).toBe(false);
  expect(() => twins.set("trap.camera", "constructor")).toThrow("a camera looks at visitors");
});
