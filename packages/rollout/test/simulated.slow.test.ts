// Real kernels in the simulator, rolled out under steady calls.

import { findNamed } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { type Design, Rehearsal } from "../src/index.ts";
import {
  clean,
  edited,
  editedDesk,
  note,
  type Prepared,
  prepare,
  simulated,
  tickets,
} from "./support/counting.ts";
import { pairOf } from "./support/pairs.ts";

const seeds = (usual: number) =>
  Array.from({ length: Number(process.env.ROLLOUT_SEEDS ?? usual) }, (_, index) => index + 1);

const link = "kind: udp, latency: 5ms, jitter: 5ms, loss: 10%, duplicate: 5%";
const row = `networks: { ab: { ${link} }, bc: { ${link} } }
nodes:
  a: { platform: nodejs, networks: [ab] }
  b: { platform: linux, networks: [ab, bc] }
  c: { platform: nodejs, networks: [bc] }
groups: { g: { node: a }, h: { node: b } }
`;
const withVm = row.replace("linux", "x86-64-vm");
const renamed = row.replace("  c: {", "  d: {");

const move = [
  tickets(row, ["p in a > x", "x in b"]),
  tickets(row, ["p in a > x", "x in c"]),
] as const;

const moves = {
  "Through its old home": move,
  "To a forwarder": [move[1], move[0]],
  "Out of its client's group": [
    tickets(row, ["p in g > x", "x in g"]),
    tickets(row, ["p in g > x", "x in c"]),
  ],
  "Into its client's group": [
    tickets(row, ["p in g > x", "x in c"]),
    tickets(row, ["p in g > x", "x in g"]),
  ],
  "Off its client's node": [tickets(row, ["p in a > x", "x in a"]), move[0]],
  "Two swap their clients' groups": [
    tickets(row, ["p in g > x", "q in h > y", "x in g", "y in h"]),
    tickets(row, ["p in g > x", "q in h > y", "x in h", "y in g"]),
  ],
  "With its dependency": [
    tickets(row, ["p in a > r", "r in a > x", "x in b"]),
    tickets(row, ["p in a > r", "r in b > x", "x in c"]),
  ],
  "Behind a balancer": [
    tickets(row, ["p in a > x y", "x in a", "y in b"]),
    tickets(row, ["p in a > x y", "x in b", "y in c"]),
  ],
  "Removed with its code, as its client is rewired": [
    edited(move[0], {
      "deployment.yaml": move[0].files
        .get("deployment.yaml")
        .replace("service: desk", "service: old"),
      "services/old/service.yaml": move[0].files.get("services/desk/service.yaml"),
      "services/old/old.cpp": move[0].files.get("services/desk/desk.cpp"),
    }),
    tickets(row, ["p in a > y", "y in c"]),
  ],
  "With new code": [move[0], tickets(row, ["p in a > x", "x in c"], editedDesk)],
  "New code in groups that call each other": [
    tickets(row, ["p in g > y", "q in h > x", "x in g", "y in h"]),
    tickets(row, ["p in g > y", "q in h > x", "x in g", "y in h"], editedDesk),
  ],
  "To a new node, from one that is removed": [move[1], tickets(renamed, ["p in a > x", "x in d"])],
  "Off a VM, which then forwards": [
    tickets(withVm, ["p in a > x", "x in b"]),
    tickets(withVm, ["p in a > x", "x in c"]),
  ],
} as const;

/** With real services, and hosts in place of its boards. */
function asTickets({ files }: Design): Design {
  const manifest = files
    .get("deployment.yaml")
    .replaceAll("probe", "desk")
    .replaceAll("mixer", "load_balancer")
    .replaceAll("stm32f746-disco", "nodejs")
    .replace(/,"updates":true|,"sleep":\{.*?\}/g, "");
  const isRecoded = files.get("services/probe/probe.cpp") !== "";
  return edited(move[0], { "deployment.yaml": manifest, ...(isRecoded && editedDesk) });
}

const callersIn = ({ from }: Prepared) =>
  from.plan.instances.map(({ name }) => name).filter((name) => name === "p" || name === "q");

const identitiesIn = (simulation, expected: Map<string, string>) =>
  new Map([...expected.keys()].map((node) => [node, simulation.identityOf(node)]));

describe("between hosted nodes, over links that lose and repeat frames", () => {
  test.each(Object.keys(moves))("no call fails or runs twice: %s", async (title) => {
    const prepared = await prepare(...moves[title]);
    const runs = [];
    for (const seed of seeds(title === "Through its old home" ? 4 : 1)) {
      const { simulation, counter, site } = await simulated(prepared, seed);
      const { result, counts } = await counter.rollOut(site, prepared, callersIn(prepared));
      runs.push(counts);
      expect(result, `seed ${seed}`).toMatchObject({ state: "finished" });
      expect(counts, `seed ${seed}: ${counts.errors}`).toMatchObject(clean);
      expect(counts.calls).toBeGreaterThan(250);
      expect(identitiesIn(simulation, prepared.after)).toEqual(prepared.after);
      await simulation.stop();
    }
    note(title, runs);
  });

  test("nor does any in generated rollouts, with calls to every instance that lasts", async () => {
    const runs = [];
    for (const seed of seeds(1)) {
      const [from, to] = pairOf(seed).map(asTickets);
      const prepared = await prepare(from, to);
      const { notices } = prepared.rollout.preview;
      if (notices.some(({ kind }) => kind === "calls-may-fail")) continue;
      const lasting = from.plan.instances.flatMap(
        ({ name }) => findNamed(to.plan.instances, name)?.name ?? [],
      );
      const { simulation, counter, site } = await simulated(prepared, seed);
      const { result, counts } = await counter.rollOut(site, prepared, lasting);
      runs.push(counts);
      expect.soft(result.failure, `seed ${seed}`).toBeUndefined();
      expect.soft(counts, `seed ${seed}: ${counts.errors}`).toMatchObject(clean);
      await simulation.stop();
    }
    expect(runs).not.toEqual([]);
    note("Generated pairs of manifests", runs);
  });

  test("a rollback from any moment loses none either", async () => {
    const prepared = await prepare(...move);
    const runs = [];
    for (const seed of seeds(8)) {
      const { simulation, counter, site } = await simulated(prepared, seed);
      const cancel = new AbortController();
      const atMicros = 300_000 + ((seed * 510_000) % 4_100_000);
      const wait = async (micros: number) => {
        if (site.now() >= atMicros) cancel.abort();
        await site.wait(micros);
      };
      const { result, counts } = await counter.rollOut(
        { ...site, wait },
        prepared,
        ["p"],
        cancel.signal,
      );
      runs.push(counts);
      expect(result, `seed ${seed}`).toMatchObject({ state: "rolled-back", stranded: [] });
      expect(counts, `seed ${seed}: ${counts.errors}`).toMatchObject(clean);
      expect(identitiesIn(simulation, prepared.before)).toEqual(prepared.before);
      await simulation.stop();
    }
    note("Cancelled, and rolled back", runs);
  });

  test("a seed repeats a rollout exactly", async () => {
    const prepared = await prepare(...move);
    const run = async () => {
      const { simulation, counter, site } = await simulated(prepared, 3);
      return [await counter.rollOut(site, prepared, ["p"]), simulation.workOf("b")];
    };
    expect(await run()).toEqual(await run());
  });
});

test("a first release starts every node", async () => {
  const prepared = await prepare(tickets("", []), move[1]);
  const { simulation, site } = await simulated(prepared, 1);
  expect(await new Rehearsal(site, prepared.images).run(prepared.rollout)).toMatchObject({
    state: "finished",
  });
  expect(
    await simulation.call({ instance: "p", procedure: "take", with: { ticket: 7 } }),
  ).toMatchObject({ value: 7 });
});

describe("the count can fail", () => {
  test("the same move by plain restarts loses calls", async () => {
    const prepared = await prepare(...move);
    const runs = [];
    for (const seed of seeds(1)) {
      const { simulation, counter, site } = await simulated(prepared, seed);
      const { counts } = await counter.count(site, ["p"], async (calls) => {
        // Servers first, which is the kindest order.
        for (const { node, bytes } of prepared.release.toReversed()) {
          simulation.inject({ type: "power-off", node });
          await simulation.beginReplace(node, { plan: prepared.to.plan, image: bytes.image });
          simulation.inject({ type: "power-on", node });
          await calls.wait(500_000);
        }
      });
      runs.push(counts);
      expect(counts.failed).toBeGreaterThan(10);
      expect(counts.twice).toBe(0);
      expect(identitiesIn(simulation, prepared.after)).toEqual(prepared.after);
    }
    note("The first, by plain restarts", runs);
  });

  test("a ticket that is sent again shows as run twice", async () => {
    const { counter, site } = await simulated(await prepare(...move), 1);
    const { counts } = await counter.count(
      site,
      ["p"],
      async () => {},
      (index) => (index === 9 ? 8 : index),
    );
    expect(counts).toMatchObject({ failed: 0, twice: 1 });
  });
});

describe("an unhealthy release", () => {
  test("is rolled back on every node, and the old place has never stopped", async () => {
    const prepared = await prepare(move[0], tickets(row, ["p in a > x", "x in c !0"]));
    const { simulation, counter, site } = await simulated(prepared, 1);
    const { result, counts } = await counter.rollOut(site, prepared, ["p"]);
    expect(result).toMatchObject({
      state: "rolled-back",
      failedInWave: 1,
      stranded: [],
      failure: { kind: "crashed", node: "c", source: { file: "services/desk/desk.cpp", line: 7 } },
    });
    expect(identitiesIn(simulation, prepared.before)).toEqual(prepared.before);
    const [desk] = (await simulation.metrics()).find(({ node }) => node === "b").groups;
    expect(desk).toMatchObject({ group: "x", calls: counts.calls - counts.failed });
    expect(counts.twice).toBe(0);
    note("A release that crashes on every call", [counts]);
  });

  test("is rolled back around a node that has lost its power", async () => {
    const prepared = await prepare(...move);
    const { simulation, counter, site } = await simulated(prepared, 1);
    simulation.inject({ type: "power-off", node: "c" });
    const { result, counts } = await counter.rollOut(site, prepared, ["p"]);
    expect(result).toMatchObject({ state: "rolled-back", failure: { node: "c" }, stranded: ["c"] });
    expect(counts).toMatchObject(clean);
    await simulation.restart("c");
    expect(identitiesIn(simulation, prepared.before)).toEqual(prepared.before);
  });
});

describe("where a board takes part, no call runs twice", () => {
  const field = `networks: { usb: { kind: serial, bandwidth: 1Mbps }, air: { kind: radio, loss: 5% } }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  near: { platform: nrf52840-dk, networks: [usb, air] }
  far: { platform: nrf52840-dk, networks: [air] }
`;
  const at = (home: string, client = "hub") =>
    tickets(field, [`p in ${client} > x`, `x in ${home}`]);

  test("a bridge that the builder finds too big is done without", async () => {
    const site = `${field}groups: { g: { node: near, memory: 128KiB }, h: { node: near, memory: 128KiB } }\n`;
    const prepared = await prepare(
      tickets(site, ["p in hub > x y", "x in g", "y in hub"]),
      tickets(site, ["p in hub > x y", "x in hub", "y in h"]),
    );
    expect(prepared.rollout.preview.notices.map(({ text }) => text)).toContain(
      "No image that bridges the two releases fits near, so it goes straight to the new one.",
    );
    const { counter, site: simulation } = await simulated(prepared, 1);
    const { result, counts } = await counter.rollOut(simulation, prepared, ["p"]);
    expect([result.state, counts.twice]).toEqual(["finished", 0]);
    note("A swap with a board that cannot hold both", [counts]);
  });

  test.each([
    ["From a host to a board", at("hub"), at("near")],
    ["From a board to the one behind it", at("near"), at("far")],
    ["Off the board that has its client", at("near", "near"), at("hub", "near")],
  ])("%s", async (title, from, to) => {
    const prepared = await prepare(from, to);
    const runs = [];
    for (const seed of seeds(1)) {
      const { simulation, counter, site } = await simulated(prepared, seed);
      const { result, counts } = await counter.rollOut(site, prepared, ["p"]);
      runs.push(counts);
      expect(result, `seed ${seed}`).toMatchObject({ state: "finished" });
      expect(counts, `seed ${seed}`).toMatchObject({ twice: 0, unlogged: 0 });
      expect(counts.failed).toBeLessThan(counts.calls / 10);
      await simulation.stop();
    }
    note(title, runs);
  });
});
