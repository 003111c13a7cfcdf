import type { Simulation } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { simulate } from "../support/projects.ts";
import { placed, seconds } from "../support/trial.ts";

async function metricsOf(simulation: Simulation, name: string) {
  const groups = (await simulation.metrics()).flatMap((node) => node.groups);
  const found = groups.find(({ group }) => group === name);
  if (!found) throw new Error(`No node reports the group ${name}.`);
  return found;
}

/** Runs until the nap that `front` begins with is over. It has timed out, which is one error. */
async function settled(workerIn: string) {
  const running = await simulate(placed(workerIn));
  await running.simulation.wait(seconds(7));
  return running;
}

test.each([
  ["shared", { shared: { calls: 1 + 3 + 6, errors: 1 + 1 + 1 } }],
  ["near", { shared: { calls: 3, errors: 1 }, worker: { calls: 1 + 6, errors: 1 + 1 } }],
  ["far", { shared: { calls: 3, errors: 1 }, worker: { calls: 1 + 6, errors: 1 + 1 } }],
])("each group counts what it served, with the worker in %s", async (workerIn, expected) => {
  const { call, simulation } = await settled(workerIn);
  await call("front.count_up", { calls: 4 });
  await call("front.refuse");
  await call("front.count");
  for (const [group, counts] of Object.entries(expected)) {
    expect(await metricsOf(simulation, group)).toMatchObject({ ...counts, queued: 0, restarts: 0 });
  }
});

test("latency and the queue are those of the calls being served", async () => {
  const { begin, simulation } = await settled("near");
  const before = await metricsOf(simulation, "worker");
  expect(before.worstLatencyMicros).toBeCloseTo(seconds(6), -2);
  for (const ms of [100, 200, 7000]) void begin("worker.nap", { ms }, seconds(10));
  await simulation.wait(150_000);
  expect(await metricsOf(simulation, "worker")).toMatchObject({ queued: 2, peakQueued: 3 });
  await simulation.wait(seconds(7));
  const after = await metricsOf(simulation, "worker");
  expect(after).toMatchObject({ calls: 4, errors: 1, queued: 0, peakQueued: 3 });
  expect(after.totalLatencyMicros - before.totalLatencyMicros).toBeCloseTo(7_300_000, -2);
  expect(after.worstLatencyMicros).toBeCloseTo(seconds(7), -2);
});

test("heaps rise with a large call and fall back, the kernel's too", async () => {
  const { call, simulation } = await settled("near");
  const [, , before] = await simulation.metrics();
  await call("front.round_trip", { size: 100_000 });
  // A group frees a payload that it has lent to the kernel in its next turn.
  await call("front.count");
  const [, , after] = await simulation.metrics();
  const heaps = (node) => [node.kernelHeap, ...node.groups.map(({ heap }) => heap)];
  expect(heaps(after).map(({ bytes }) => bytes)).toEqual(heaps(before).map(({ bytes }) => bytes));
  for (const { peakBytes } of heaps(before)) expect(peakBytes).toBeLessThan(100_000);
  for (const { peakBytes } of heaps(after)) expect(peakBytes).toBeGreaterThan(100_000);
});

test("counts outlive a crash of the group, and start again with the node", async () => {
  const { begin, call, simulation } = await settled("near");
  void begin("worker.nap", { ms: 1000 });
  await call("front.count");
  await call("front.fail", { how: "trap" });
  const crashed = { calls: 4, errors: 3, queued: 0, restarts: 1 };
  expect(await metricsOf(simulation, "worker")).toMatchObject({ ...crashed, heap: { bytes: 0 } });
  await call("front.count");
  expect(await metricsOf(simulation, "worker")).toMatchObject({ ...crashed, calls: 5 });
  await simulation.restart("near");
  expect(await metricsOf(simulation, "worker")).toMatchObject({ calls: 0, restarts: 0 });
});

test("a node that is rebooting reports once it is up", async () => {
  const { call, simulation } = await settled("trusted");
  await call("worker.fail", { how: "trap" });
  expect(await simulation.metrics()).toMatchObject([
    { node: "far", groups: [{ group: "trusted", calls: 0 }] },
    { node: "middle", groups: [] },
    { node: "near", groups: [{ group: "shared" }] },
  ]);
});
