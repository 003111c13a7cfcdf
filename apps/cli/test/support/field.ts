// A hub and its agents as real processes, on loopback.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readRelease, watchField } from "@ambience/server/hub";
import type { Enrolment, FieldState } from "@ambience/studio-api";
import { expect } from "vitest";
import {
  copyGreenhouse,
  edit,
  scratchFolder,
} from "../../../../packages/live-cluster/test/support/greenhouse.ts";
import { start, succeeds } from "./command.ts";

/** The greenhouse's services on two nodes. The thermostat is on `south`. */
export function manifestWithProbeOn(node: "north" | "south", target = 22): string {
  return `format: 1
networks:
  lan: { kind: udp }
nodes:
  north: { platform: nodejs, networks: [lan] }
  south: { platform: nodejs, networks: [lan] }
instances:
  probe: { service: probe, in: ${node} }
  thermostat: { service: thermostat, in: south, deps: { sensor: probe }, config: { target: ${target} } }
`;
}

export const draw = (root: string, manifest: string) =>
  writeFile(join(root, "deployment.yaml"), manifest);

export function crashOnStart(root: string): Promise<void> {
  const run = " public:\n  ae::task<> run() { __builtin_trap(); co_return; }\n";
  return edit(root, "services/thermostat/thermostat.cpp", " public:\n", run);
}

export async function fieldProject(manifest = manifestWithProbeOn("north")): Promise<string> {
  const root = await copyGreenhouse();
  await draw(root, manifest);
  return root;
}

/** On a free port the first time, and on that one ever after. */
export async function startHub(root: string, ...flags: string[]) {
  const hub = start(root, "hub", "--port", "0", ...flags);
  await hub.prints(/Ctrl-C stops the hub/);
  return hub;
}

export async function startAgent(state: string, ...flags: string[]) {
  const agent = start(state, "agent", "--state", state, ...flags);
  await agent.prints(/Connected to the hub/);
  return { ...agent, state };
}

/** Enrols a new agent for those nodes, and leaves it running. */
export async function enrolAgent(root: string, nodes: string[], ...flags: string[]) {
  const named = nodes.flatMap((node) => ["--node", node]);
  const { code }: Enrolment = JSON.parse(await succeeds(root, "hub", "enrol", "--json", ...named));
  return startAgent(await scratchFolder(), "--enrol", code, ...flags);
}

/** With little time to settle, as a test's crashes come at once. */
export const quickly = ["rollout", "--yes", "--settle", "200ms"];

export async function kill({ child, ended }: ReturnType<typeof start>): Promise<void> {
  child.kill("SIGKILL");
  await ended;
}

/** The first state that is so, from whichever hub runs. */
async function fieldWhen(root: string, isSo: (state: FieldState) => unknown): Promise<FieldState> {
  let last: FieldState | undefined;
  for await (last of watchField(root, AbortSignal.timeout(150_000))) if (isSo(last)) return last;
  throw new Error(
    `The field stayed at ${JSON.stringify({ ...last, rollout: last?.rollout?.progress })}`,
  );
}

/** Resolves once every node is healthy, and runs that release's own image. */
export function allRun(root: string, number: number): Promise<FieldState> {
  return fieldWhen(
    root,
    ({ nodes, current }) =>
      current === number &&
      nodes.every(
        ({ release, stage, health }) => release === number && !stage && health === "healthy",
      ),
  );
}

export async function expectImagesOf(root: string, number: number): Promise<void> {
  const { nodes } = await allRun(root, number);
  const { images } = await readRelease(root, number);
  expect(nodes.map(({ identity }) => identity)).toEqual(images.map(({ identity }) => identity));
}

export const isLastPlace = (place: string) => /finished|rolled-back/.test(place);

/** Each new place, such as "rolling-out 0", that the rollout of that release is seen to get to. */
export async function* placesOfRollout(root: string, to: number): AsyncGenerator<string> {
  const placeOf = ({ rollout }: FieldState) =>
    rollout?.to === to ? `${rollout.progress.journal.state} ${rollout.progress.journal.wave}` : "";
  const seen = new Set([""]);
  for (let place = ""; !isLastPlace(place); ) {
    place = placeOf(await fieldWhen(root, (state) => !seen.has(placeOf(state))));
    seen.add(place);
    yield place;
  }
}
