// Figure 5 of the Ambience paper: time that is not work, over time that is, beside a Unix socket.

import type { Axis, Plot, Suite } from "../harness/suite.ts";
import { entry, latenciesOf, takeTurns } from "../linux/contest.ts";
import { withNode } from "../linux/node.ts";
import { openPeer } from "../linux/peers.ts";
import { type Load, type Placement, placements, type Run } from "../linux/run.ts";

const ROUNDS = 5;
const RUN_MICROS = 40_000;

interface Request {
  bytes: number;
  inFlight: number;
  workMicros: number;
}

interface Experiment {
  name: string;
  title: string;
  x: Axis;
  xs: number[];
  requestAt(x: number): Request;
}

const experiments: Experiment[] = [
  {
    name: "overhead-by-work",
    title: "Overhead by work: 200 KB, 16 in flight",
    x: { label: "Work for each call (µs)", logarithmic: true },
    xs: [1, 4, 16, 64, 250, 1000],
    requestAt: (workMicros) => ({ bytes: 200_000, inFlight: 16, workMicros }),
  },
  {
    name: "overhead-by-size",
    title: "Overhead by size: 0.25 ms of work, one in flight",
    x: { label: "Request (KB)", logarithmic: true },
    xs: [1, 10, 50, 200, 1000, 4000],
    requestAt: (kilobytes) => ({ bytes: kilobytes * 1000, inFlight: 1, workMicros: 250 }),
  },
  {
    name: "overhead-by-concurrency",
    title: "Overhead by concurrency: 0.25 ms of work, 200 KB",
    x: { label: "Calls in flight", logarithmic: true },
    xs: [1, 2, 4, 8, 16, 32, 64],
    requestAt: (inFlight) => ({ bytes: 200_000, inFlight, workMicros: 250 }),
  },
];

type Carriers = Record<string, (load: Load, placement: Placement) => Promise<Run>>;

async function plotOf(
  { xs, requestAt, ...heading }: Experiment,
  carriers: Carriers,
  ticksPerMicro: number,
): Promise<Plot> {
  const lines = Object.entries(carriers).flatMap(([name, run]) =>
    placements().map((placement) => {
      const label = `${name}, ${placement.name}`;
      const points = xs.map((x) => {
        const { workMicros, ...shape } = requestAt(x);
        const workTicks = Math.round(workMicros * ticksPerMicro);
        const load = { ...shape, whole: false, workTicks, micros: RUN_MICROS };
        return { x, workMicros, ...entry(label, () => run(load, placement)) };
      });
      return { label, points };
    }),
  );
  const byX = lines.flatMap(({ points }) => points).toSorted((a, b) => a.x - b.x);
  await takeTurns(ROUNDS, byX);
  return {
    ...heading,
    y: { label: "Overhead ratio", logarithmic: true },
    lines: lines.map(({ label, points }) => ({
      label,
      points: points.map((point) => ({
        x: point.x,
        values: latenciesOf(point).map((micros) => micros / point.workMicros - 1),
      })),
    })),
  };
}

export const measure: Suite = async (scratch) => {
  const socket = await openPeer("socket", scratch);
  return withNode(scratch, async (node) => {
    const carriers: Carriers = {
      Ambience: (load, placement) => node.run("ipc", load, placement),
      "Unix socket": (load, placement) => socket("stream", load, placement),
    };
    const ticksPerMicro = await node.ticksPerMicro();
    const plots: Plot[] = [];
    for (const each of experiments) plots.push(await plotOf(each, carriers, ticksPerMicro));
    return { figures: [], plots };
  });
};
