import { deepStrictEqual } from "node:assert";
import type { ImageBuilder } from "@ambience/image-builder";
import { Simulation, type SimulationOptions } from "@ambience/wasm-node";
import { buildProject, readProject } from "../harness/project.ts";

const SECOND = 1_000_000;
/** Calls begin in this first part of each second, so that none is open when the second ends. */
const CALLING_MICROS = 900_000;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Nodes on one network, each with a service in a group of its own that calls the next node's. */
function manifestOf(nodes: number): string {
  const numbers = Array.from({ length: nodes }, (_, number) => number);
  const member = (number: number) => {
    const next = (number + 1) % nodes;
    // Evenly spread whatever the ring's size, so that rings share their builds.
    const phase = Math.floor(((number * GOLDEN_RATIO) % 1) * CALLING_MICROS);
    return `  member${number}:
    service: member
    in: node${number}
    deps: { next: member${next} }
    config: { number: ${number}, next_number: ${next}, phase_micros: ${phase} }`;
  };
  return `format: 1
networks:
  lan: { kind: udp }
nodes:
${numbers.map((number) => `  node${number}: { platform: nodejs, networks: [lan] }`).join("\n")}
instances:
${numbers.map(member).join("\n")}
`;
}

export async function buildRing(builder: ImageBuilder, nodes: number): Promise<SimulationOptions> {
  const files = await readProject("bench/simulator/project");
  files.set("deployment.yaml", manifestOf(nodes));
  const { plan, images } = await buildProject(files, { builder, sim: true });
  return { plan, images };
}

/** Runs it until every node has its session and its first answer. */
export async function startRing(ring: SimulationOptions): Promise<Simulation> {
  const simulation = await Simulation.start(ring);
  await simulation.wait(2 * SECOND);
  return simulation;
}

export const runRing = (simulation: Simulation, seconds: number) =>
  simulation.wait(seconds * SECOND);

/** Throws unless every node has had the right answer in every second but the first. */
export async function checkRing({ plan }: SimulationOptions, simulation: Simulation) {
  const expected = { right: simulation.micros / SECOND - 1, wrong: 0 };
  // Asked all at once, so that each counts before its next call.
  const counts = plan.nodes.map((_, number) =>
    simulation.begin({ instance: `member${number}`, procedure: "count", with: {} }),
  );
  await runRing(simulation, 1);
  for (const count of await Promise.all(counts)) deepStrictEqual(count.ok && count.value, expected);
}
