// A service moves between two agents under steady calls, by the real commands.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import {
  expectAllToEnd,
  hostsUnder,
} from "../../../../packages/live-cluster/test/support/processes.ts";
import { start, succeeds } from "../support/command.ts";
import {
  crashOnStart,
  draw,
  enrolAgent,
  expectImagesOf,
  fieldProject,
  isLastPlace,
  kill,
  placesOfRollout,
  quickly,
  startAgent,
  startHub,
} from "../support/field.ts";

const manifestWithThermostatOn = (node: string) => `format: 1
networks:
  lan: { kind: udp }
nodes:
  north: { platform: linux, networks: [lan] }
  south: { platform: nodejs, networks: [lan] }
instances:
  probe: { service: probe, in: north }
  thermostat: { service: thermostat, in: ${node}, deps: { sensor: probe } }
exports:
  thermostat: { via: south }
`;

/** Release 1, with three REST clients that keep calling. Each call names a room of its own. */
async function fieldUnderCalls() {
  const root = await fieldProject(manifestWithThermostatOn("north"));
  await startHub(root);
  const [north, south] = await Promise.all([
    enrolAgent(root, ["north"]),
    enrolAgent(root, ["south"]),
  ]);
  await succeeds(root, ...quickly);
  const url = `${await south.prints(/(?<=thermostat is at )\S+/)}/advice`;
  const token = (await succeeds(root, "token", ".", "thermostat")).trim();
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };

  const statuses: Promise<number>[] = [];
  let isOver = false;
  async function call(): Promise<number> {
    const body = JSON.stringify({ room: `room${statuses.length}` });
    const response = await fetch(url, { method: "POST", headers, body });
    await response.text();
    return response.status;
  }
  const clients = [0, 1, 2].map(async () => {
    while (!isOver) {
      statuses.push(call());
      await Promise.all([statuses.at(-1), sleep(30)]);
    }
  });
  async function stopCalling(): Promise<number[]> {
    isOver = true;
    await Promise.all(clients);
    return Promise.all(statuses);
  }
  onTestFinished(() => void stopCalling().catch(() => {}));
  return { root, north, south, stopCalling };
}

/** The thermostat logs each call that it runs, with the probe's reading, which counts up from 16. */
function runsIn(log: string) {
  const lines = log.matchAll(/(\w+)\] thermostat: room(\d+) is at (\d+)/g);
  return [...lines].map(([, node, room, reading]) => ({
    node,
    room: Number(room),
    reading: Number(reading),
  }));
}

async function wholeLogOf(agents: ReturnType<typeof start>[]): Promise<string> {
  for (const { child } of agents) child.kill("SIGTERM");
  return (await Promise.all(agents.map(({ ended }) => ended))).map(({ stdout }) => stdout).join("");
}

const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);

test("a service moves and comes back, and every call runs once", async () => {
  const { root, north, south, stopCalling } = await fieldUnderCalls();
  await north.prints(/thermostat: room/);
  await draw(root, manifestWithThermostatOn("south"));
  await succeeds(root, ...quickly);
  await south.prints(/thermostat: room/);
  await succeeds(root, ...quickly, "--to", "1");
  await north.prints(/runs release 2[\s\S]*runs release 1[\s\S]*thermostat: room/);

  const statuses = await stopCalling();
  const runs = runsIn(await wholeLogOf([north, south]));
  expect(statuses.filter((status) => status !== 200)).toEqual([]);
  expect(ascending(runs.map(({ room }) => room))).toEqual([...statuses.keys()]);
  // The probe's group, beside the one that left and came back, never lost count.
  expect(ascending(runs.map(({ reading }) => reading - 16))).toEqual([...statuses.keys()]);
});

test("an agent that is killed at each step finishes a good release, and undoes a bad one", async () => {
  const { root, north, south, stopCalling } = await fieldUnderCalls();
  const lives = [north];

  async function rollOutWithKills(to: number) {
    const command = start(root, ...quickly);
    const places: string[] = [];
    for await (const place of placesOfRollout(root, to)) {
      places.push(place);
      if (isLastPlace(place)) break;
      const processes = hostsUnder(lives.at(-1).child.pid);
      await kill(lives.at(-1));
      await expectAllToEnd(processes);
      lives.push(await startAgent(north.state));
    }
    await expectImagesOf(root, 2);
    await succeeds(root, "call", "--field", "thermostat.average", "samples=2");
    return { places, ...(await command.ended) };
  }

  await draw(root, manifestWithThermostatOn("south"));
  const good = await rollOutWithKills(2);
  expect(good.status, good.stderr).toBe(0);
  expect(good.places).toContain("rolling-out 0");

  await draw(root, manifestWithThermostatOn("north"));
  await crashOnStart(root);
  const bad = await rollOutWithKills(3);
  expect(bad.stderr).toContain("Release 3 was rolled back, to release 2");
  expect(bad.places).toContainEqual(expect.stringContaining("rolling-back"));

  // Calls fail while a node is dead. None may run twice, even so.
  await stopCalling();
  const rooms = runsIn(await wholeLogOf([...lives, south])).map(({ room }) => room);
  expect(rooms.length).toBeGreaterThan(0);
  expect(new Set(rooms).size).toBe(rooms.length);
});
