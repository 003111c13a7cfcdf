// Real images of the tickets project, and a count of what becomes of steady calls to them.

import { bytesByNode, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { type NodeEvent, Simulation } from "@ambience/wasm-node";
import { planOf, projectKey, readProject } from "../../../../kernel/test/support/projects.ts";
import {
  buildRollout,
  type Design,
  Rehearsal,
  type Rollout,
  runningImage,
  type Site,
  SteadyCalls,
  simulatedSite,
} from "../../src/index.ts";

const texts = readProject(new URL("../project", import.meta.url));

/** Each instance is such as "x in a", "x in a !100" for one that crashes, "p in g > x", or the balancer "p in g > x y". */
export function tickets(
  site: string,
  instances: string[],
  changes: Record<string, string> = {},
): Design {
  const entries = instances.map((text) => {
    const [name, , place, mark, next, other] = text.split(" ");
    if (other) {
      return `  ${name}: { service: load_balancer, in: ${place}, deps: { a: ${next}, b: ${other} } }\n`;
    }
    if (next) return `  ${name}: { service: relay, in: ${place}, deps: { next: ${next} } }\n`;
    const config = mark ? `, config: { fatal: ${mark.slice(1)} }` : "";
    return `  ${name}: { service: desk, in: ${place}${config} }\n`;
  });
  const manifest = `format: 1\n${site}instances:\n${entries.join("")}`;
  const files = new Map([...texts, ["deployment.yaml", manifest], ...Object.entries(changes)]);
  return { files, plan: planOf(files) };
}

/** `undefined` takes a file away. */
export function edited(design: Design, changes: Record<string, string | undefined>): Design {
  const all = new Map([...design.files, ...Object.entries(changes)]);
  const files = new Map([...all].filter(([, text]) => text !== undefined));
  return { files, plan: planOf(files) };
}

export const editedDesk = {
  "services/desk/desk.cpp": texts.get("services/desk/desk.cpp").replace("25ms", "30ms"),
};

let builder: Promise<ImageBuilder> | undefined;

export function builderFor(sim: boolean) {
  builder ??= ImageBuilder.open();
  return async (request) =>
    (await builder).build({ ...request, sim, replaceable: true, projectKey });
}

function succeeded(result) {
  if (!result.ok) throw new Error(result.diagnostics.map(formatDiagnostic).join("\n"));
  return result;
}

export async function prepare(from: Design, to: Design, sim = true) {
  const build = builderFor(sim);
  const first = succeeded(await build(from)).images;
  const images = new Map(first.map((image) => [image.node, runningImage(image)]));
  const flashable = [from, to].flatMap(({ plan }) => plan.nodes.map(({ name }) => name));
  const built = succeeded(await buildRollout({ from: { ...from, images }, to, build, flashable }));
  return {
    from,
    to,
    rollout: built.rollout as Rollout,
    first: bytesByNode(first),
    images: [...first, ...built.release, ...built.bridges],
    release: built.release,
    before: new Map(first.map(({ node, identity }) => [node, identity])),
    after: new Map(built.release.map(({ node, identity }) => [node, identity])),
  };
}

export type Prepared = Awaited<ReturnType<typeof prepare>>;

/** Hears a cluster's events, and holds what each caller saw against what the desks logged. */
export class Counter {
  readonly runs = new Map<number, number>();
  readonly #withinMicros: number | undefined;
  rehearsal: Rehearsal | undefined;

  constructor(withinMicros?: number) {
    this.#withinMicros = withinMicros;
  }

  onEvent = (event: NodeEvent) => {
    this.rehearsal?.notice(event);
    const ticket = event.type === "log" && /^ran (\d+)$/.exec(event.text)?.[1];
    if (ticket) this.runs.set(Number(ticket), (this.runs.get(Number(ticket)) ?? 0) + 1);
  };

  /** The `callers` take turns, and each ticket is new. The calls begin before `act`, and outlast it. */
  async count<T>(
    site: Site,
    callers: string[],
    act: (calls: SteadyCalls) => Promise<T>,
    ticketOf = (index: number) => index,
  ) {
    const calls = new SteadyCalls(site, 10_000, (index) => ({
      instance: callers[index % callers.length],
      procedure: "take",
      withinMicros: this.#withinMicros,
      with: { ticket: ticketOf(index) },
    }));
    await calls.wait(300_000);
    const result = await act(calls);
    await calls.wait(300_000);
    const outcomes = await calls.finish();
    const errors = outcomes.flatMap((each, index) => {
      if (!each.ok) return each.error;
      return each.value === ticketOf(index) ? [] : "wrong";
    });
    const counts = {
      calls: outcomes.length,
      failed: errors.length,
      twice: [...this.runs.values()].filter((runs) => runs > 1).length,
      // If the log missed a run, it might also miss a second one.
      unlogged: outcomes.filter((each, index) => each.ok && !this.runs.has(ticketOf(index))).length,
      slowestMillis: Math.round(Math.max(...outcomes.map(({ micros }) => micros)) / 1000),
      errors: [...new Set(errors)].sort(),
    };
    return { result, counts };
  }

  rollOut(site: Site, prepared: Prepared, callers: string[], cancel?: AbortSignal) {
    const rehearsal = new Rehearsal(site, prepared.images);
    this.rehearsal = rehearsal;
    return this.count(site, callers, (calls) => rehearsal.run(prepared.rollout, calls, cancel));
  }
}

/** With no rollout under way, two lossy hops alone now and then outlast the usual 5 s. */
const LOSSY_DEADLINE_MICROS = 30_000_000;

export async function simulated({ from, first }: Prepared, seed: number) {
  const counter = new Counter(LOSSY_DEADLINE_MICROS);
  const { onEvent } = counter;
  const simulation = await Simulation.start({ plan: from.plan, images: first, seed, onEvent });
  return { simulation, counter, site: simulatedSite(simulation) };
}

export const clean = { failed: 0, twice: 0, unlogged: 0 };

/** `ROLLOUT_COUNTS=1` prints the figures of docs/internals/testing.md. */
export function note(title: string, runs: Awaited<ReturnType<Counter["count"]>>["counts"][]): void {
  if (!process.env.ROLLOUT_COUNTS) return;
  const total = (key: "calls" | "failed" | "twice") => runs.reduce((sum, run) => sum + run[key], 0);
  const slowest = Math.max(...runs.map(({ slowestMillis }) => slowestMillis));
  const errors = [...new Set(runs.flatMap((run) => run.errors))].join(" ");
  const figures = [runs.length, total("calls"), total("failed"), total("twice"), `${slowest} ms`];
  process.stderr.write(`| ${title} | ${figures.join(" | ")} | ${errors}\n`);
}
