import { expect, test } from "vitest";
import { edit } from "../support/edit.ts";
import { simulate, wasmImagesOf } from "../support/projects.ts";
import { placed, seconds, trial } from "../support/trial.ts";

const stormy = placed("far", { faults: "loss: 0.15, duplicate: 0.2, jitter: 150ms" });
const seeds = [...Array(20).keys()];

test("every call runs exactly once through loss, repeats and reordering", async () => {
  const images = await wasmImagesOf(stormy);
  for (const seed of seeds) {
    const { call } = await simulate(stormy, seed, images);
    const answered = await call("front.burst", { calls: 60 }, seconds(300));
    const carried = await call("front.round_trip", { size: 5000 }, seconds(300));
    const most = await call("worker.most_marks");
    expect({ seed, answered, carried, most }).toEqual({
      seed,
      answered: 60,
      carried: true,
      most: 1,
    });
  }
});

test("no call runs twice when its server restarts under it", async () => {
  const images = await wasmImagesOf(stormy);
  let [interrupted, runs] = [0, 0];
  for (const seed of seeds) {
    const { begin, call, logs, simulation } = await simulate(stormy, seed, images);
    await call("front.count", {}, seconds(60));
    const burst = begin("front.burst", { calls: 60 }, seconds(60));
    await simulation.wait(200_000 + 37_000 * seed);
    await simulation.restart("far");
    await simulation.wait(seconds(61));
    expect({ seed, runs: logs().length }).toEqual({ seed, runs: new Set(logs()).size });
    interrupted += 60 - (await burst);
    runs += logs().length;
    expect(await call("front.count", {}, seconds(60))).toBe(1);
  }
  expect(interrupted).toBeGreaterThan(0);
  expect(runs).toBeGreaterThan(0);
});

test("a call begun just after either end is back succeeds", async () => {
  const { call, simulation } = await simulate(placed("far"));
  expect(await call("front.count")).toBe(1);
  await simulation.restart("near");
  expect(await call("front.count")).toBe(2);
  await simulation.restart("middle");
  expect(await call("front.count")).toBe(3);
  await simulation.restart("far");
  expect(await call("front.count")).toBe(1);
});

test("a call times out on a cut network, and outlasts one that heals", async () => {
  const { begin, call, simulation } = await simulate(placed("far"));
  await simulation.cut("second");
  expect(await call("front.count")).toBe("error timeout");
  const patient = begin("front.count", {}, seconds(600));
  await simulation.wait(seconds(300));
  await simulation.heal("second");
  await simulation.wait(seconds(1));
  expect(await patient).toBe(1);
});

test("a burst of calls leaves a board its memory", async () => {
  const { call } = await simulate(
    trial(`format: 1
networks: { usb: { kind: serial } }
nodes:
  host: { platform: nodejs, networks: [usb] }
  board: { platform: microbit-v2, networks: [usb] }
instances:
  front: { service: front, in: host, deps: { worker: worker } }
  worker: { service: worker, in: board }
`),
  );
  expect(await call("front.burst", { calls: 1000 }, seconds(60))).toBe(1000);
  expect(await call("front.round_trip", { size: 12_000 }, seconds(60))).toBe(true);
});

test("the same seed gives the same run, and another seed does not", async () => {
  const run = async (seed: number) => {
    const { call, events } = await simulate(stormy, seed);
    await call("front.burst", { calls: 20 }, seconds(60));
    return events;
  };
  expect(await run(5)).toEqual(await run(5));
  expect(await run(5)).not.toEqual(await run(6));
});

test("a node built from another interface answers incompatible", async () => {
  const other = placed("far");
  edit(other, "refuse() -> u8", "refuse() -> u16", "interfaces/trial.lidl");
  edit(other, /^ {2}front:.*\n/m, "");
  const images = await wasmImagesOf(placed("far"));
  images.set("far", (await wasmImagesOf(other)).get("far"));
  const { call } = await simulate(placed("far"), 1, images);
  expect(await call("front.refuse")).toBe("error incompatible");
  expect(await call("front.count")).toBe(1);
});
