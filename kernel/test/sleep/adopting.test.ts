import { expect, test } from "vitest";
import { client, faultless, MILLISECOND, Rig, release, SECOND, server } from "../replacing/rig.ts";

const networks = { lan: { kind: "udp" }, air: { kind: "udp" } };
const fieldWith = (sleep: object | undefined, more = {}) =>
  release({
    networks,
    nodes: { near: {}, hub: { networks: ["lan", "air"] }, far: { networks: ["air"], sleep } },
    instances: { alpha: client("near"), east: server("far"), ...more },
  });
const usual = { every: "2s", awake: "50ms" };

test("a holder that adopts a new table keeps its queue", async () => {
  const [before, after] = [await fieldWith(usual), await fieldWith(usual, { west: server("far") })];
  const rig = await Rig.start(before);
  rig.send();
  await rig.simulation.wait(SECOND);
  rig.send({ count: 3 });
  await rig.simulation.wait(10 * MILLISECOND);
  // So that the calls can come only from the queue.
  await rig.simulation.cut("lan");
  expect(await rig.simulation.replace("hub", after.of("hub"))).toEqual({ kind: "table" });
  const listed = await rig.simulation.call({
    instance: "hub.registry",
    procedure: "list",
    with: {},
  });
  expect(listed.value).toMatchObject([
    { name: "east", waiting: 3, was_seen: true },
    { name: "west" },
  ]);
  await rig.simulation.wait(2 * SECOND);
  expect(rig.runs()).toHaveLength(4);
  await rig.simulation.heal("lan");
  expect(await rig.tally()).toEqual(faultless);
});

test("a sleeper takes a new period, and its client and holder follow, under steady calls", async () => {
  const [before, after] = [await fieldWith(usual), await fieldWith({ ...usual, every: "500ms" })];
  const rig = await Rig.start(before);
  const load = { every: 400 * MILLISECOND, least: 3 * SECOND };
  expect(await rig.roll(after, ["far", "hub"], load)).toEqual([
    { kind: "table" },
    { kind: "table" },
  ]);
  expect(await rig.tally()).toEqual(faultless);
});

test.each([
  ["begins", undefined, usual],
  ["ceases", usual, undefined],
])("no call is lost as a node %s to sleep, whichever node hears first", async (_, from, to) => {
  const [before, after] = [await fieldWith(from), await fieldWith(to)];
  for (const order of [
    ["near", "hub", "far"],
    ["far", "hub", "near"],
  ]) {
    const rig = await Rig.start(before);
    await rig.roll(after, order, {
      every: 400 * MILLISECOND,
      least: 3 * SECOND,
      within_ms: 30_000,
    });
    expect(await rig.tally(), `${order}`).toEqual(faultless);
  }
});
