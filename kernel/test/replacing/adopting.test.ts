import { replacementOf, summaryOf } from "@ambience/wasm-node";
import { expect, test } from "vitest";
import { imagesOf, planOf, simulate } from "../support/projects.ts";
import { trial } from "../support/trial.ts";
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

const lossy = { lan: { kind: "udp", latency: "5ms", jitter: "10ms", loss: 0.15, duplicate: 0.1 } };
const nodes = { near: {}, far: {} };

/** A group's watchdog is among its settings, so another one replaces it with no compiler. */
const served = (watchdog: string, at = "far", more: Partial<Layout> = {}): Layout => ({
  nodes,
  groups: { e: { node: at, watchdog } },
  instances: { alpha: client("near"), east: server("e") },
  ...more,
});

test("groups that stay keep their state, timers and open calls as their indices shift", async () => {
  const target = async (others: string) => {
    const files = trial(`format: 1
nodes: { hub: { platform: nodejs } }
instances:
  worker: { service: worker, in: hub }
  front: { service: front, in: hub, deps: { worker: worker } }
${others}`);
    const [built] = await imagesOf(files, { replaceable: true });
    return { files, plan: planOf(files), image: built.bytes.image, identity: built.identity };
  };
  const spare = (name: string, suffix: string) =>
    `  ${name}: { service: worker, in: hub, config: { suffix: "${suffix}" } }\n`;
  const first = await target(spare("gone", "!") + spare("changed", "!"));
  const second = await target(spare("added", "!") + spare("added2", "!") + spare("changed", "?!"));
  const { simulation, call, begin, events } = await simulate(
    first.files,
    1,
    new Map([["hub", first.image]]),
  );
  for (const name of ["worker", "changed"]) await call(`${name}.count`);
  const napping = begin("front.nap", { ms: 2000 });
  await simulation.wait(SECOND + 50 * MILLISECOND);

  const how = await simulation.replace("hub", second);
  const groups = { started: ["added", "added2"], replaced: ["changed"], stopped: ["gone"] };
  expect(how).toEqual({ kind: "groups", ...groups });
  const summaries = JSON.parse(JSON.stringify([first.image, second.image].map(summaryOf)));
  expect(replacementOf(summaries[0], summaries[1])).toEqual(how);
  expect(simulation.identityOf("hub")).toBe(second.identity);
  expect(events.filter(({ type }) => type === "booted")).toHaveLength(1);

  expect(await call("front.count")).toBe(2);
  expect(await call("changed.count")).toBe(1);
  expect(await call("changed.shout", { text: "new" })).toBe("new?!");
  expect(await call("added2.count")).toBe(1);
  await expect(call("gone.count")).rejects.toThrow("There is no procedure gone.count.");
  await simulation.wait(SECOND);
  expect(await napping).toBe(2000);
  expect([await call("worker.ticks"), await call("changed.ticks")]).toEqual([20, 10]);

  await call("changed.fail", { how: "null" });
  expect(events.findLast(({ type }) => type === "crashed")).toMatchObject({
    group: "changed",
    source: { file: "services/worker/worker.cpp" },
  });
});

test.for([
  ["on its client's node", "near", undefined],
  ["on another node", "far", undefined],
  ["across a lossy link", "far", lossy],
] as const)("a group is replaced under overlapping calls, %s", async ([, at, networks]) => {
  const rig = await Rig.start(await release(served("1s", at, { networks })));
  const next = await release(served("2s", at, { networks }));
  const [how] = await rig.roll(next, [at], { nap_ms: 40, size: 300 });
  expect(how).toEqual({ kind: "groups", started: [], replaced: ["e"], stopped: [] });
  expect(await rig.tally()).toEqual(faultless);
  expect(rig.served(at).e).toBeLessThan(rig.runs().length - 10);
  expect(rig.served("near").alpha).toBe(rig.runs().length);
});

test.for([
  ["near", "far"],
  ["far", "near"],
  ["far", "third"],
])("a service moves from %s to %s over a lossy link, and no call fails", async ([from, to]) => {
  const more = { networks: lossy, nodes: { ...nodes, third: {} } };
  const [before, after] = [
    await release(served("1s", from, more)),
    await release(served("1s", to, more)),
  ];
  for (const seed of [1, 2, 3]) {
    const rig = await Rig.start(before, seed);
    // There, and back again: the second time, the old server remembers the first time's calls.
    await rig.roll(after, [...new Set([to, "near", from])], { nap_ms: 60 });
    expect(rig.runs().at(-1)?.node).toBe(to);
    await rig.roll(before, [...new Set([from, "near", to])], { reply_size: 3000 });
    expect(await rig.tally()).toEqual(faultless);
    expect(rig.runs().at(-1)?.node).toBe(from);
    expect(["near", "far", "third"].map((node) => rig.boots(node))).toEqual([1, 1, 1]);
  }
});

test("a client announces its new image only once its calls to the old place have ended", async () => {
  const more = { nodes: { ...nodes, third: {} } };
  const after = await release(served("1s", "third", more));
  const rig = await Rig.start(await release(served("1s", "far", more)));
  await rig.simulation.replace("third", after.of("third"));
  rig.send({ nap_ms: 2000 });
  await rig.simulation.wait(100 * MILLISECOND);
  const underway = await rig.simulation.beginReplace("near", after.of("near"));
  rig.send();
  await rig.simulation.wait(1800 * MILLISECOND);
  expect(rig.runs().map(({ node }) => node)).toEqual(["far", "third"]);
  expect(rig.simulation.identityOf("near")).not.toBe(after.identityOf("near"));
  await rig.simulation.wait(200 * MILLISECOND);
  expect(await underway.done).toEqual({ kind: "table" });
  expect(rig.simulation.identityOf("near")).toBe(after.identityOf("near"));
  expect(await rig.tally()).toEqual(faultless);
});

test("calls that never reached a dead node go to the new place, and one that may have does not", async () => {
  const more = { nodes: { ...nodes, third: {} } };
  const after = await release(served("1s", "third", more));
  for (const hasSession of [false, true]) {
    const rig = await Rig.start(await release(served("1s", "far", more)));
    if (hasSession) await rig.underCalls({});
    rig.simulation.inject({ type: "power-off", node: "far" });
    rig.send({ count: 3, within_ms: 20_000 });
    await rig.simulation.wait(SECOND);
    for (const node of ["third", "near"]) await rig.simulation.replace(node, after.of(node));
    const failed = hasSession ? ["crashed", "crashed", "crashed"] : [];
    expect(await rig.tally()).toEqual({ failed, ranTwice: 0, neverRan: failed.length });
  }
});

test("open calls follow a route that changes, to a forwarder that has just joined", async () => {
  const net = { kind: "udp", latency: "5ms", loss: 0.1 };
  const via = (middle: string, networks: Record<string, object>): Layout => {
    const [one = "", other = ""] = Object.keys(networks);
    const on = (...names: string[]) => ({ networks: names });
    return served("1s", "far", {
      networks,
      nodes: { near: on(one), [middle]: on(one, other), far: on(other) },
    });
  };
  const rig = await Rig.start(await release(via("old", { a: net, b: net })));
  const after = await release(via("fresh", { c: { ...net, mtu: 120 }, d: net }));
  const load = { nap_ms: 100, size: 400 };
  expect(await rig.roll(after, ["fresh", "far", "near"], load)).toEqual([
    { kind: "restart" },
    { kind: "none" },
    { kind: "table" },
  ]);
  await rig.simulation.remove("old");
  await rig.underCalls(load);
  expect(await rig.tally()).toEqual(faultless);
  expect((await rig.simulation.metrics()).map(({ node }) => node)).toEqual([
    "far",
    "near",
    "fresh",
  ]);
  await expect(rig.simulation.cut("a")).rejects.toThrow("There is no network a.");
});

test("a change of a server's security starts new sessions, whichever end has it first", async () => {
  const secured = { nodes: { near: {}, far: { security: { forward_secrecy: true } } } };
  const [plain, secret] = [
    await release(served("1s")),
    await release(served("1s", "far", secured)),
  ];
  const rig = await Rig.start(plain);
  const table = { kind: "table" };
  expect(await rig.roll(secret, ["far", "near"], { nap_ms: 30 })).toEqual([table, table]);
  expect(await rig.roll(plain, ["near", "far"], { nap_ms: 30 })).toEqual([table, table]);
  expect(await rig.tally()).toEqual(faultless);
});

test("a call that comes back into a leaving group is let in, so that the one before it can end", async () => {
  const looped = (watchdog: string): Layout => ({
    nodes,
    networks: { lan: { kind: "udp", latency: "5ms" } },
    groups: { e: { node: "far", watchdog } },
    instances: {
      alpha: client("near"),
      east: { service: "relay", in: "e", deps: { next: "relay" } },
      relay: { service: "relay", in: "near", deps: { next: "west" } },
      west: server("e"),
    },
  });
  const rig = await Rig.start(await release(looped("1s")));
  await rig.roll(await release(looped("2s")), ["far"], { nap_ms: 20 });
  expect(await rig.tally()).toEqual(faultless);
  expect(rig.simulation.micros).toBeLessThan(5 * SECOND);
});

test("a call that outlasts the limit ends in crashed, and those that waited go to the successor", async () => {
  const rig = await Rig.start(await release(served("1s")));
  const next = await release(served("2s"));
  rig.send({ nap_ms: 30_000, within_ms: 40_000 });
  await rig.simulation.wait(100 * MILLISECOND);
  const underway = await rig.simulation.beginReplace("far", next.of("far"));
  rig.send({ within_ms: 10_000 });
  rig.send({ within_ms: 1000 });
  await rig.simulation.wait(4990 * MILLISECOND);
  expect([underway.isDone, rig.verdicts]).toEqual([false, ["timeout"]]);
  await rig.simulation.wait(20 * MILLISECOND);
  expect(underway.isDone).toBe(true);
  expect(await rig.tally()).toEqual({ failed: ["timeout", "crashed"], ranTwice: 0, neverRan: 1 });
});

test("calls that wait for a group that is down go to its successor, here or elsewhere", async () => {
  for (const place of ["near", "far"]) {
    const rig = await Rig.start(await release(served("1s", "near")));
    const next = await release(served("2s", place));
    await rig.simulation.replace("far", next.of("far"));
    await rig.simulation.crash("e");
    rig.send({ count: 3 });
    await rig.simulation.wait(2 * MILLISECOND);
    expect(rig.simulation.metricsNow()[1]?.groups).toContainEqual(
      expect.objectContaining({ group: "e", isUp: false, queued: 3 }),
    );
    await rig.simulation.replace("near", next.of("near"));
    expect(await rig.tally()).toEqual(faultless);
    expect(rig.runs().map(({ node }) => node)).toEqual([place, place, place]);
  }
});

test("a node that loses its power on the way boots the new image", async () => {
  const rig = await Rig.start(await release(served("1s")));
  const next = await release(served("2s"));
  rig.send({ nap_ms: 3000 });
  await rig.simulation.wait(100 * MILLISECOND);
  const underway = await rig.simulation.beginReplace("far", next.of("far"));
  await rig.simulation.restart("far");
  expect([underway.isDone, rig.simulation.identityOf("far")]).toEqual([
    true,
    next.identityOf("far"),
  ]);
});

test("sixty moves leave each kernel's heap as six did, and a seed repeats them exactly", async () => {
  const releases = [await release(served("1s", "near")), await release(served("1s", "far"))];
  const run = async (...trips: number[]) => {
    const rig = await Rig.start(releases[0]);
    const heaps = [];
    for (const count of trips) {
      for (let trip = 0; trip < count; trip++) {
        const load = { nap_ms: 10, least: 20 * MILLISECOND };
        await rig.roll(releases[1], ["far", "near"], load);
        await rig.roll(releases[0], ["near", "far"], load);
      }
      await rig.simulation.wait(70 * SECOND);
      heaps.push(rig.simulation.metricsNow().map(({ kernelHeap }) => kernelHeap.bytes));
    }
    expect(await rig.tally()).toEqual(faultless);
    return { heaps, events: rig.events };
  };
  const { heaps } = await run(3, 27);
  expect(heaps[1]).toEqual(heaps[0]);
  expect((await run(2)).events).toEqual((await run(2)).events);
});
