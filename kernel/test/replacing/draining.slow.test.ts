import { expect, test } from "vitest";
import { oneCall } from "../swarm/schedule.ts";
import {
  client,
  faultless,
  type Layout,
  MILLISECOND,
  Rig,
  release,
  SECOND,
  server,
} from "./rig.ts";

const lossy = { latency: "20ms", jitter: "30ms", loss: 0.15, duplicate: 0.1 };

function onVm(watchdog: string, conditions = {}, near = "nodejs"): Layout {
  return {
    networks: { lan: { kind: "udp", ...conditions } },
    nodes: { near: { platform: near }, far: { platform: "x86-64-vm" } },
    groups: { e: { node: "far", watchdog } },
    instances: { alpha: client("near"), east: server("e") },
  };
}

const fromVm = (watchdog: string): Layout => ({
  nodes: { near: { platform: "x86-64-vm" }, far: {} },
  groups: { a: { node: "near", watchdog } },
  instances: { alpha: client("a"), east: server("far") },
});

test.for([
  ["short calls", {}, "nodejs", {}],
  ["long calls on a lossy link", lossy, "nodejs", { nap_ms: 300 }],
  [
    "large messages on a lossy link",
    lossy,
    "nodejs",
    { size: 4000, reply_size: 9000, every: 50_000 },
  ],
  ["a board's calls on a lossy link", lossy, "stm32f746-disco", { nap_ms: 30, every: 50_000 }],
] as const)(
  "a VM restarts for a new image under %s, and none fails",
  async ([, link, near, load]) => {
    const [first, next] = [
      await release(onVm("1s", link, near)),
      await release(onVm("2s", link, near)),
    ];
    for (const seed of [1, 2, 3]) {
      const rig = await Rig.start(first, seed);
      expect(await rig.roll(next, ["far"], load)).toEqual([{ kind: "restart" }]);
      expect(await rig.tally()).toEqual(faultless);
      expect([rig.boots("far"), rig.simulation.identityOf("far")]).toEqual([
        2,
        next.identityOf("far"),
      ]);
    }
  },
);

test("a board drains too if it has updates, whose kernel has that part", async () => {
  const onBoard = (watchdog: string) =>
    release({
      ...onVm(watchdog, lossy),
      nodes: { near: {}, far: { platform: "stm32f746-disco", updates: true } },
    });
  const rig = await Rig.start(await onBoard("1s"));
  await rig.roll(await onBoard("2s"), ["far"], { nap_ms: 100, every: 50 * MILLISECOND });
  expect([await rig.tally(), rig.boots("far")]).toEqual([faultless, 2]);
});

test("the same restart with no drain does fail calls", async () => {
  const rig = await Rig.start(await release(onVm("1s")));
  await rig.underCalls({ nap_ms: 30 });
  await rig.simulation.restart("far");
  expect((await rig.tally()).failed).toContain("crashed");
});

test("a client that was idle through the drain waits out a long restart", async () => {
  const rig = await Rig.start(await release(onVm("1s")));
  const next = await release(onVm("2s"));
  rig.send();
  await rig.simulation.wait(100 * SECOND);
  await rig.simulation.beginReplace("far", next.of("far"));
  await rig.simulation.wait(100 * MILLISECOND);
  rig.simulation.inject({ type: "power-off", node: "far" });
  rig.send();
  await rig.simulation.wait(2 * SECOND);
  rig.simulation.inject({ type: "power-on", node: "far" });
  expect(await rig.tally()).toEqual(faultless);
});

test("a client's first call does not fail, wherever in its key exchange the drain begins", async () => {
  const link = { latency: "10ms" };
  const [first, next] = [await release(onVm("1s", link)), await release(onVm("2s", link))];
  for (const after of [5, 15, 25, 35]) {
    const rig = await Rig.start(first);
    rig.send();
    await rig.simulation.wait(after * MILLISECOND);
    await rig.simulation.replace("far", next.of("far"));
    expect(await rig.tally(), `after ${after} ms`).toEqual(faultless);
  }
});

test("a lost call that a later one has overtaken is sent again before the server goes", async () => {
  const slow = { latency: "130ms" };
  const [first, next] = [await release(onVm("1s", slow)), await release(onVm("2s", slow))];
  const rig = await Rig.start(first);
  const { simulation } = rig;
  await rig.underCalls({ every: 100 * MILLISECOND, least: SECOND });
  await simulation.wait(2 * SECOND);
  await simulation.cut("lan");
  rig.send();
  await simulation.wait(5 * MILLISECOND);
  await simulation.heal("lan");
  rig.send();
  await simulation.wait(135 * MILLISECOND);
  await simulation.replace("far", next.of("far"));
  expect(await rig.tally()).toEqual(faultless);
});

test("no call runs twice wherever in a drain the link is cut", async () => {
  const [first, next] = [await release(onVm("1s", lossy)), await release(onVm("2s", lossy))];
  const load = { nap_ms: 50, every: 20 * MILLISECOND };
  let failures = 0;
  for (let cutAt = 0; cutAt <= 300; cutAt += 50) {
    const rig = await Rig.start(first, 1 + cutAt);
    await rig.underCalls({ ...load, least: 500 * MILLISECOND });
    const underway = await rig.simulation.beginReplace("far", next.of("far"));
    await rig.underCalls({ ...load, least: cutAt * MILLISECOND });
    await rig.simulation.cut("lan");
    await rig.underCalls(load, () => underway.isDone);
    await rig.simulation.heal("lan");
    const { failed, ranTwice } = await rig.tally();
    expect([ranTwice, failed.filter((verdict) => verdict !== "crashed")]).toEqual([0, []]);
    failures += failed.length;
  }
  expect(failures).toBeGreaterThan(0);
});

test("a client that restarts finishes its own calls first, and the owner's wait for its next boot", async () => {
  const rig = await Rig.start(await release(fromVm("1s")));
  await rig.roll(await release(fromVm("2s")), ["near"], { nap_ms: 200 });
  expect([await rig.tally(), rig.boots("near")]).toEqual([faultless, 2]);
});

test("an owner's call that waits out a drain keeps its deadline, and is not run late", async () => {
  const [rig, next] = [await Rig.start(await release(fromVm("1s"))), await release(fromVm("2s"))];
  const { simulation } = rig;
  rig.send({ nap_ms: 2000 });
  await simulation.wait(10 * MILLISECOND);
  await simulation.beginReplace("near", next.of("near"));
  const began = simulation.micros;
  const ends: [boolean, number][] = [];
  const open = (first_id: number, withinMicros: number, nap_ms: number) =>
    simulation.open(
      {
        instance: "alpha",
        procedure: "send",
        with: { calls: { ...oneCall, first_id, nap_ms } },
        withinMicros,
      },
      ({ ok }) => ends.push([ok, simulation.micros - began]),
    );
  open(100, SECOND, 0);
  open(200, 4 * SECOND, 3000);
  await simulation.wait(10 * SECOND);
  expect(ends).toEqual([
    [false, SECOND],
    [false, 4 * SECOND],
  ]);
  expect(rig.runs().map(({ id }) => id)).toEqual([0, 200]);
});

test("a call that will not end holds a restart up only for the limit", async () => {
  const rig = await Rig.start(await release(onVm("1s")));
  const next = await release(onVm("2s"));
  rig.send({ nap_ms: 30_000, within_ms: 40_000 });
  await rig.simulation.wait(100 * MILLISECOND);
  await rig.simulation.replace("far", next.of("far"));
  expect(rig.simulation.micros).toBeGreaterThan(5 * SECOND);
  expect(rig.simulation.micros).toBeLessThan(6.5 * SECOND);
  expect(await rig.tally()).toEqual({ failed: ["crashed"], ranTwice: 0, neverRan: 0 });
});

test("a board restarts for a new image, and keeps its storage", async () => {
  const layout = (place: string): Layout => ({
    networks: {},
    nodes: { shed: { platform: "microbit-v2", networks: [] } },
    groups: { [place]: { node: "shed" } },
    instances: { notes: { service: "key_value", in: place, deps: { storage: "shed.storage" } } },
  });
  const { simulation } = await Rig.start(await release(layout("one")));
  const call = (procedure: string, values: object) =>
    simulation.call({ instance: "notes", procedure, with: { key: "k", ...values } });
  expect(await call("put", { value: "kept" })).toMatchObject({ ok: true });
  const next = await release(layout("two"));
  expect(await simulation.replace("shed", next.of("shed"))).toEqual({ kind: "restart" });
  expect(simulation.identityOf("shed")).toBe(next.identityOf("shed"));
  expect(await call("get", {})).toMatchObject({
    ok: true,
    value: { found: true, value: "kept" },
  });
});
