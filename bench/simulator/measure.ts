// How fast virtual time runs, and how its cost grows with the number of nodes.

import { ImageBuilder } from "@ambience/image-builder";
import type { SimulationOptions } from "@ambience/wasm-node";
import { inTurns, millisecondsOf, ratios } from "../harness/rounds.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { buildRing, checkRing, runRing, startRing } from "./ring.ts";

const SIZES = [10, 30, 100, 300, 1000] as const;
const ROUNDS = 7;
const START_ROUNDS = 3;
/** Of each ring in each round, so that a round of any size lasts about as long. */
const CALLS = 12_000;

type Size = (typeof SIZES)[number];

const bySize = <T>(make: (nodes: Size) => T) =>
  Object.fromEntries(SIZES.map((nodes) => [nodes, make(nodes)])) as Record<`${Size}`, T>;

/** With several copies, each takes a virtual second in turn. */
async function prepare(ring: SimulationOptions, copies = 1) {
  const simulations = await Promise.all(Array.from({ length: copies }, () => startRing(ring)));
  const seconds = CALLS / (copies * ring.plan.nodes.length);
  async function advance() {
    for (let second = 0; second < seconds; second++) {
      for (const simulation of simulations) await runRing(simulation, 1);
    }
  }
  // The engine optimises code only once it has run for a while.
  await advance();
  return {
    /** Milliseconds of the wall clock for each virtual second. */
    run: async () => (await millisecondsOf(advance)) / seconds,
    async finish() {
      for (const simulation of simulations) {
        await checkRing(ring, simulation);
        await simulation.stop();
      }
    },
  };
}

async function buildRings(): Promise<Record<Size, SimulationOptions>> {
  const builder = await ImageBuilder.open();
  const rings = {} as Record<Size, SimulationOptions>;
  for (const nodes of SIZES) {
    console.error(`Building a ring of ${nodes} nodes`);
    rings[nodes] = await buildRing(builder, nodes);
  }
  await builder.close();
  return rings;
}

export const measure: Suite = async () => {
  const rings = await buildRings();
  const sides = {} as Record<Size, Awaited<ReturnType<typeof prepare>>>;
  for (const nodes of SIZES) sides[nodes] = await prepare(rings[nodes]);
  // As much memory to go through as 1,000 nodes have, and nothing in the simulator that is as large.
  const tenOf100 = await prepare(rings[100], 10);
  const running = await inTurns(ROUNDS, {
    ...bySize((nodes) => sides[nodes].run),
    tenOf100: tenOf100.run,
  });
  for (const side of [...Object.values(sides), tenOf100]) await side.finish();

  const timeStart = (nodes: Size) =>
    millisecondsOf(async () => (await startRing(rings[nodes])).stop());
  const starting = await inTurns<"100" | "1000">(START_ROUNDS, {
    "100": () => timeStart(100),
    "1000": () => timeStart(1000),
  });

  const detailOf = (nodes: 100 | 1000): Figure[] => [
    {
      label: `One simulated call, among ${nodes.toLocaleString("en")} nodes`,
      unit: "µs",
      values: running[nodes].map((milliseconds) => (1000 * milliseconds) / nodes),
    },
    {
      label: `Starting ${nodes.toLocaleString("en")} nodes, up to each one's first answer`,
      unit: "ms",
      values: starting[nodes],
    },
  ];
  const measured = SIZES.map((nodes) => ({ x: nodes, values: running[nodes] }));
  const proportional = SIZES.map((nodes) => ({
    x: nodes,
    values: running[100].map((milliseconds) => (milliseconds * nodes) / 100),
  }));
  return {
    figures: [
      {
        key: "sim-vs-real-time",
        label: "Virtual time over wall time, for 100 nodes that each make a network call a second",
        values: running[100].map((milliseconds) => 1000 / milliseconds),
        target: { atLeast: 500 },
      },
      {
        key: "sim-1000-vs-100",
        label: "The cost of simulating 1,000 such nodes, over that of 100",
        values: ratios(running[1000], running[100]),
      },
      {
        label: "The same, over ten simulations of 100 that take turns",
        values: ratios(running[1000], running.tenOf100),
      },
      ...detailOf(100),
      ...detailOf(1000),
    ],
    plots: [
      {
        name: "simulator-scaling",
        title: "The cost of a virtual second",
        x: { label: "Nodes", logarithmic: true },
        y: { label: "Wall time (ms)", logarithmic: true },
        lines: [
          { label: "Measured", points: measured },
          { label: "In proportion to 100 nodes", points: proportional },
        ],
      },
    ],
  };
};
