// Where sleep meets a drain. The node that restarts is a VM, as any new image restarts one.

import { expect, test } from "vitest";
import { client, faultless, MILLISECOND, Rig, release, SECOND, server } from "../replacing/rig.ts";

type Role = "near" | "hub" | "far";
const STEPS = 6;
const lossy = { latency: "20ms", jitter: "30ms", loss: 0.15, duplicate: 0.1 };
const sleep = { every: "2s", awake: "50ms" };
const load = { every: 370 * MILLISECOND, least: 2 * SECOND, nap_ms: 100, within_ms: 30_000 };

function fieldWith(restarted: Role, watchdog: string, conditions: object) {
  const nodes = { near: {}, hub: { networks: ["lan", "air"] }, far: { networks: ["air"], sleep } };
  const link = { kind: "udp", ...conditions };
  return release({
    networks: { lan: link, air: link },
    nodes: { ...nodes, [restarted]: { ...nodes[restarted], platform: "x86-64-vm" } },
    groups: { changing: { node: restarted, watchdog } },
    instances: { alpha: client("near"), east: server("far"), west: server("changing") },
  });
}

async function talliesOf(restarted: Role, conditions = {}) {
  const first = await fieldWith(restarted, "1s", conditions);
  const next = await fieldWith(restarted, "2s", conditions);
  const tallies = [];
  for (let step = 0; step < STEPS; step++) {
    const rig = await Rig.start(first, 1 + step);
    // A drain tells only the clients that have used their sessions.
    rig.send({ within_ms: 30_000 });
    await rig.simulation.wait(20 * SECOND);
    // Each restart is at another place in the period.
    await rig.simulation.wait((step * 2 * SECOND) / STEPS);
    expect(await rig.roll(next, [restarted], load)).toEqual([{ kind: "restart" }]);
    await rig.simulation.wait(30 * SECOND);
    tallies.push(await rig.tally());
    expect(rig.verdicts.at(-1), "the last call, after the restart").toBe("right");
  }
  return tallies;
}

test.each(["far", "hub", "near"] as const)(
  "no call to a sleeper fails as %s restarts",
  async (role) => {
    expect(await talliesOf(role)).toEqual(Array(STEPS).fill(faultless));
  },
);

test.each(["far", "hub"] as const)(
  "no call to a sleeper runs twice on lossy links, as %s restarts",
  async (role) => {
    const tallies = await talliesOf(role, lossy);
    expect(tallies.map(({ ranTwice }) => ranTwice)).toEqual(Array(STEPS).fill(0));
  },
);
