// How fast virtual time runs, and how its cost grows with the number of nodes.

import { ImageBuilder } from "@ambience/image-builder";
import { inTurns, millisecondsOf, ratios } from "../harness/rounds.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { buildRing, checkRing, runRing, startRing } from "./ring.ts";

const SIZES = [10, 30, 100, 300, 1000] as const;
const ROUNDS = 9;
const START_ROUNDS = 3;
/** Of each ring in each round, so that a round of any size lasts about as long. */
const CALLS = 15_000;

type Size = (typeof SIZES)[number];

const bySize = <T>(make: (nodes: Size) => T) =>
  Object.fromEntries(SIZES.map((nodes) => [nodes, make(nodes)])) as Record<`${Size}`, T>;

async function prepare(builder: ImageBuilder, nodes: Size) {
  console.error(`Building a ring of ${nodes} nodes`);
  const ring = await buildRing(builder, nodes);
  const simulation = await startRing(ring);
  const seconds = CALLS / nodes;
  // The engine optimises code only once it has run for a while.
  await runRing(simulation, seconds);
  return {
    /** Milliseconds of the wall clock for each virtual second. */
    run: async () => (await millisecondsOf(() => runRing(simulation, seconds))) / seconds,
    start: () => millisecondsOf(async () => (await startRing(ring)).stop()),
    async finish() {
      await checkRing(ring, simulation);
      await simulation.stop();
    },
  };
}

export const measure: Suite = async () => {
  const builder = await ImageBuilder.open();
  const rings = {} as Record<Size, Awaited<ReturnType<typeof prepare>>>;
  for (const nodes of SIZES) rings[nodes] = await prepare(builder, nodes);
  await builder.close();

  const running = await inTurns(
    ROUNDS,
    bySize((nodes) => rings[nodes].run),
  );
  for (const nodes of SIZES) await rings[nodes].finish();
  const starting = await inTurns(
    START_ROUNDS,
    bySize((nodes) => rings[nodes].start),
  );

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
