import { expect, test } from "vitest";
import { type Site, SteadyCalls } from "../src/index.ts";

// Node.js prints a warning for a negative delay.
test("on a clock that runs by itself, no wait is for less than nothing", async () => {
  const waits: number[] = [];
  let micros = 0;
  const site = {
    now: () => (micros += 10),
    wait: async (length) => void waits.push(length),
    call: async () => ({ ok: true, value: null, micros: 0 }),
  } as Site;
  await new SteadyCalls(site, 1, () => ({ instance: "a", procedure: "b", with: {} })).wait(200);
  expect(Math.min(...waits)).toBe(0);
});
