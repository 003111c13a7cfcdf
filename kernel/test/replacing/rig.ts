// A simulation of the swarm's services that goes from one manifest to the next, under steady calls.

import { bytesByNode } from "@ambience/image-builder";
import { callErrors, type RevokedToken } from "@ambience/manifest-model";
import { type NodeEvent, type NodeTarget, Simulation } from "@ambience/wasm-node";
import { onTestFinished } from "vitest";
import { imagesOf, planOf, readProject } from "../support/projects.ts";
import { oneCall } from "../swarm/schedule.ts";

export const MILLISECOND = 1000;
export const SECOND = 1_000_000;
const SEND_DEADLINE = 60 * SECOND;

export interface Layout {
  /** Nodes are `nodejs` and on `lan`, unless this says otherwise. */
  nodes: Record<string, object>;
  networks?: Record<string, object>;
  groups?: Record<string, object>;
  instances: Record<string, object>;
}

export type Release = Awaited<ReturnType<typeof release>>;

const releases = new Map<string, ReturnType<typeof build>>();

/** JSON is YAML too. */
export function release(
  { nodes, networks = { lan: { kind: "udp" } }, ...rest }: Layout,
  revoked: RevokedToken[] = [],
) {
  const filled = Object.entries(nodes).map(([name, node]) => [
    name,
    { platform: "nodejs", networks: ["lan"], ...node },
  ]);
  const manifest = JSON.stringify({
    format: 1,
    networks,
    nodes: Object.fromEntries(filled),
    ...rest,
  });
  const key = JSON.stringify([manifest, revoked]);
  const built = releases.get(key) ?? build(manifest, revoked);
  releases.set(key, built);
  return built;
}

async function build(manifest: string, revoked: RevokedToken[]) {
  const project = new URL("../swarm/project", import.meta.url);
  const files = readProject(project, { "deployment.yaml": manifest });
  const plan = planOf(files);
  const built = await imagesOf(files, { replaceable: true, revoked });
  const images = bytesByNode(built);
  const of = (node: string): NodeTarget => ({ plan, image: images.get(node) ?? new Uint8Array() });
  const identityOf = (node: string) => built.find((image) => image.node === node)?.identity;
  return { plan, images, of, identityOf };
}

/** `alpha`, whose `first` server is `east`. */
export const client = (place: string) => ({
  service: "client",
  in: place,
  deps: { first: "east", second: "east" },
});
export const server = (place: string) => ({ service: "server", in: place });

export class Rig {
  readonly events: NodeEvent[] = [];
  /** For each call that has ended: "right", or what went wrong. */
  readonly verdicts: string[] = [];
  simulation!: Simulation;
  #calls = 0;

  static async start(first: Release, seed = 1): Promise<Rig> {
    const rig = new Rig();
    const onEvent = (event: NodeEvent) => rig.events.push(event);
    rig.simulation = await Simulation.start({ ...first, seed, onEvent });
    onTestFinished(() => rig.simulation.stop());
    await rig.simulation.wait(10 * MILLISECOND);
    return rig;
  }

  /** Has `alpha` call its first server. It leaves time alone. */
  send(changes: Partial<typeof oneCall> = {}): void {
    const calls = { ...oneCall, ...changes, first_id: this.#calls };
    this.#calls += calls.count;
    const request = { instance: "alpha", procedure: "send", with: { calls } };
    this.simulation.open({ ...request, withinMicros: SEND_DEADLINE }, (outcome) => {
      const verdictOf = (code: number) => (code === 0 ? "right" : String(callErrors[code - 1]));
      const verdicts = outcome.ok
        ? Array.from(outcome.value as ArrayLike<number>, verdictOf)
        : Array(calls.count).fill(`send: ${outcome.error}`);
      this.verdicts.push(...verdicts);
    });
  }

  /** Runs time for at least that long, and until `until` holds, with a call at each `every`. */
  async underCalls(
    { every = 7 * MILLISECOND, least = 200 * MILLISECOND, ...calls }: Load,
    until = () => true,
  ): Promise<void> {
    const end = this.simulation.micros + least;
    while (this.simulation.micros < end || !until()) {
      if (this.simulation.micros > end + 60 * SECOND) throw new Error("It never ended.");
      this.send(calls);
      await this.simulation.wait(every);
    }
  }

  /** Gives each node in turn its image of that release, with calls before, during and after. */
  async roll(to: Release, nodes: string[], load: Load = {}) {
    const kinds = [];
    await this.underCalls(load);
    for (const node of nodes) {
      const underway = await this.simulation.beginReplace(node, to.of(node));
      await this.underCalls({ ...load, least: 0 }, () => underway.isDone);
      kinds.push(await underway.done);
    }
    await this.underCalls(load);
    return kinds;
  }

  /** Lets the open calls end, and counts. */
  async tally() {
    const end = this.simulation.micros + SEND_DEADLINE;
    while (this.verdicts.length < this.#calls) {
      if (this.simulation.micros > end) throw new Error("A call never ended.");
      await this.simulation.wait(100 * MILLISECOND);
    }
    const ran = this.runs().map(({ id }) => id);
    return {
      failed: this.verdicts.filter((verdict) => verdict !== "right"),
      ranTwice: ran.length - new Set(ran).size,
      neverRan: this.#calls - new Set(ran).size,
    };
  }

  runs(): { node: string; id: number }[] {
    return this.events.flatMap((event) => {
      const id = event.type === "log" && /^ran (\d+)/.exec(event.text)?.[1];
      return id ? { node: event.node, id: Number(id) } : [];
    });
  }

  /** How many calls each of a node's groups has served. A new life starts from none. */
  served(node: string): Record<string, number> {
    const { groups = [] } = this.simulation.metricsNow().find((each) => each.node === node) ?? {};
    return Object.fromEntries(groups.map(({ group, calls }) => [group, calls]));
  }

  boots(node: string): number {
    return this.events.filter((event) => event.type === "booted" && event.node === node).length;
  }
}

export type Load = Partial<typeof oneCall> & { every?: number; least?: number };

export const faultless = { failed: [], ranTwice: 0, neverRan: 0 };
