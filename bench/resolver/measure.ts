// The paper's resolver on a Linux node: coroutines against fibers, and one group against two.

import { strictEqual } from "node:assert";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { Keyring } from "@ambience/caplets";
import type { Value } from "@ambience/lidl-lang";
import { LiveCluster } from "@ambience/live-cluster";
import { buildProject } from "../harness/project.ts";
import { countLasting, inTurns, median, millisecondsOf, ratios } from "../harness/rounds.ts";
import type { Plot, Suite } from "../harness/suite.ts";
import { type Layout, projectIn } from "./layouts.ts";

const ROUNDS = 5;
const LOOP_MILLISECONDS = 120;
const BATCHES = [1, 4, 16, 64, 256];
const WAITING = [4, 16, 64, 256];

type Points = Plot["lines"][number]["points"];

async function startResolver(layout: Layout, scratch: string) {
  const folder = await mkdtemp(join(scratch, "layout-"));
  const projectKey = crypto.getRandomValues(new Uint8Array(32));
  const request = { projectKey, sim: false, outputDirectory: folder };
  const { plan, images } = await buildProject(await projectIn(layout), request);
  const cluster = await LiveCluster.start({
    plan,
    images,
    folder,
    keyring: new Keyring(projectKey),
  });

  async function call(instance: string, procedure: string, given: Record<string, Value>) {
    const outcome = await cluster.call({ instance, procedure, with: given, withinMicros: 60e6 });
    if (!outcome.ok) throw new Error(`${instance}.${procedure} ended in ${outcome.error}.`);
    return outcome.value;
  }
  return {
    stop: () => cluster.stop(),
    async ask(batches: number, size: number) {
      const right = Number(await call("asker", "ask", { batches, size }));
      strictEqual(right, batches * size, "An answer was wrong.");
    },
    hold: (holding: boolean) =>
      Promise.all(["east", "west"].map((zone) => call(zone, "hold", { holding }))),
    async metricsOf(name: string) {
      const [node] = await cluster.metrics();
      const metrics = node?.groups.find(({ group }) => group === name);
      if (!metrics) throw new Error(`There is no group ${name}.`);
      return metrics;
    },
  };
}

type Resolver = Awaited<ReturnType<typeof startResolver>>;

async function withResolver<T>(layout: Layout, scratch: string, use: (it: Resolver) => Promise<T>) {
  const resolver = await startResolver(layout, scratch);
  return use(resolver).finally(resolver.stop);
}

/** All that the heap of the cache's group grows by, while that many misses wait for both zones. */
async function bytesWhileWaiting(resolver: Resolver, count: number): Promise<number> {
  const idle = await resolver.metricsOf("resolver");
  await resolver.hold(true);
  const asked = resolver.ask(1, count);
  const hasArrived = async () => (await resolver.metricsOf("zones")).queued === 2 * count;
  while (!(await Promise.race([hasArrived(), asked])));
  const busy = await resolver.metricsOf("resolver");
  strictEqual(busy.queued, count);
  await resolver.hold(false);
  await asked;
  return busy.heap.bytes - idle.heap.bytes;
}

function memoryOf(layout: Omit<Layout, "apart">, scratch: string): Promise<Points> {
  return withResolver(
    { ...layout, apart: ["client", "zones"], capacity: 0 },
    scratch,
    async (it) => {
      await it.ask(1, 1);
      const points = [];
      for (const x of WAITING) {
        const { bytes } = await inTurns(3, { bytes: () => bytesWhileWaiting(it, x) });
        points.push({ x, values: bytes });
      }
      return points;
    },
  );
}

/** Sizes a loop. The function runs it, and gives requests a second. */
async function timedLoop(resolver: Resolver, size: number) {
  const run = (batches: number) => resolver.ask(batches, size);
  const batches = await countLasting(LOOP_MILLISECONDS, run);
  return async () => (batches * size * 1000) / (await millisecondsOf(() => run(batches)));
}

async function throughputs(scratch: string) {
  const points: Record<"apart" | "fibers" | "together", Points> = {
    apart: [],
    fibers: [],
    together: [],
  };
  await withResolver({ model: "coroutines", apart: ["client"] }, scratch, (apart) =>
    withResolver({ model: "fibers", apart: ["client"] }, scratch, (fibers) =>
      withResolver({ model: "coroutines", apart: [] }, scratch, async (together) => {
        for (const x of BATCHES) {
          const rates = await inTurns(ROUNDS, {
            apart: await timedLoop(apart, x),
            fibers: await timedLoop(fibers, x),
            together: await timedLoop(together, x),
          });
          for (const side of ["apart", "fibers", "together"] as const) {
            points[side].push({ x, values: rates[side] });
          }
        }
      }),
    ),
  );
  return points;
}

const forEachRequest = (points: Points) =>
  points.slice(-1).flatMap(({ x, values }) => values.map((bytes) => bytes / x));
const best = (points: Points) =>
  points.reduce((a, b) => (median(a.values) > median(b.values) ? a : b)).values;
const alone = ([first]: Points) => first?.values ?? [];

export const measure: Suite = async (scratch) => {
  const coroutines = await memoryOf({ model: "coroutines" }, scratch);
  const onFibers = await memoryOf({ model: "fibers" }, scratch);
  const inWasm = await memoryOf({ model: "coroutines", platform: "nodejs" }, scratch);
  const { apart, fibers, together } = await throughputs(scratch);
  const x = { label: "Requests in a batch", logarithmic: true };
  const y = { label: "Requests a second" };
  return {
    figures: [
      {
        key: "waiting-call-bytes",
        label: "Memory for each waiting request in the resolver",
        unit: "B",
        values: forEachRequest(coroutines),
        target: { atMost: 400 },
      },
      {
        label: "The same with 32-bit pointers, in wasm",
        unit: "B",
        values: forEachRequest(inWasm),
      },
      { label: "The same on fibers", unit: "B", values: forEachRequest(onFibers) },
      {
        key: "coroutines-vs-fibers",
        label: "Requests a second with coroutines over fibers, each at its best batch",
        values: ratios(best(apart), best(fibers)),
      },
      {
        key: "one-group-vs-two",
        label: "Requests a second in one group over two, with one in flight",
        values: ratios(alone(together), alone(apart)),
      },
    ],
    plots: [
      {
        name: "fibers-throughput",
        title: "Coroutines against fibers: throughput",
        x,
        y,
        lines: [
          { label: "Coroutines", points: apart },
          { label: "Fibers", points: fibers },
        ],
      },
      {
        name: "fibers-memory",
        title: "Coroutines against fibers: memory",
        x: { label: "Requests waiting", logarithmic: true },
        y: { label: "Bytes", logarithmic: true },
        lines: [
          { label: "Coroutines", points: coroutines },
          { label: "Fibers", points: onFibers },
        ],
      },
      {
        name: "groups-throughput",
        title: "One group against two",
        x,
        y,
        lines: [
          { label: "One group", points: together },
          { label: "Two groups", points: apart },
        ],
      },
    ],
  };
};
