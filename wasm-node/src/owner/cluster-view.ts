import {
  findNamed,
  idOf,
  type Plan,
  type PlannedInstance,
  updateWires,
} from "@ambience/manifest-model";
import type { CallRequest } from "../cluster.ts";
import { Names } from "../names.ts";
import { type NodeTarget, summaryOf } from "../replacement.ts";

type Version = { plan: Plan; image: Uint8Array | undefined };

/** What an owner knows of each node. In mid-rollout, each may run an image of a different plan. */
export class ClusterView {
  /** Of every plan so far, as a late report may use any. */
  readonly names: Names;
  readonly #firstImages: ReadonlyMap<string, Uint8Array> | undefined;
  readonly #running = new Map<string, Version>();
  readonly #expected = new Map<string, NodeTarget & { identity: string }>();
  /** By instance: the nodes that host it, the one that has had it longest first. */
  readonly #homes = new Map<string, string[]>();
  #latest: Plan;

  constructor(plan: Plan, images?: ReadonlyMap<string, Uint8Array>) {
    this.names = new Names(plan);
    this.#latest = plan;
    this.#firstImages = images;
    for (const { name } of plan.nodes) this.#running.set(name, { plan, image: undefined });
    for (const { name, node } of plan.instances) this.#homes.set(name, [node]);
  }

  get nodes(): string[] {
    return [...this.#running.keys()];
  }

  /** Those of the latest plan, and those that a node is on or is about to be. */
  get networks(): Set<string> {
    const joined = [...this.#running, ...this.#expected].flatMap(
      ([node, { plan }]) => findNamed(plan.nodes, node)?.links ?? [],
    );
    const planned = this.#latest.networks.map(({ name }) => name);
    return new Set([...planned, ...joined.map(({ network }) => network)]);
  }

  planOf(node: string): Plan {
    return this.#running.get(node)?.plan ?? this.#latest;
  }

  imageOf(node: string): Uint8Array | undefined {
    return this.#running.get(node)?.image ?? this.#firstImages?.get(node);
  }

  /** As its newest home has it. While it has none, as the latest plan does. */
  find(name: string): { plan: Plan; instance: PlannedInstance } | undefined {
    const home = this.#homes.get(name)?.at(-1);
    const plan = home === undefined ? this.#latest : this.planOf(home);
    const instance = findNamed(plan.instances, name);
    return instance && { plan, instance };
  }

  /** In whose name, and so from which node, a call goes. Undefined if it enters at its instance's. */
  clientFor(request: CallRequest): { id: number; node: string } | undefined {
    if (request.as !== undefined) return this.find(request.as)?.instance;
    for (const plan of new Set(Array.from(this.#running.values(), (each) => each.plan))) {
      // A call to a board's updater enters at the board's gateway.
      const wire = updateWires(plan).find(({ server }) => server === request.instance);
      const node = wire?.path[0] ?? "";
      if (wire && this.#running.get(node)?.plan === plan) return { node, id: idOf(wire.client) };
    }
    return undefined;
  }

  /** The other nodes that call it. */
  clientsOf(server: string): string[] {
    return this.nodes.filter((node) => {
      const { bindings, exports } = this.planOf(node);
      const leadsThere = ({ path }: { path: string[] }) =>
        path[0] === node && path.at(-1) === server;
      return node !== server && [...bindings, ...exports].some(leadsThere);
    });
  }

  exporterOf(instance: string): string | undefined {
    return this.nodes.find((node) =>
      this.planOf(node).exports.some((each) => each.instance === instance && each.via === node),
    );
  }

  nodeOfGroup(group: string): string | undefined {
    return this.nodes.findLast((node) =>
      this.planOf(node).groups.some((each) => each.name === group && each.node === node),
    );
  }

  /** The node is about to be given this. Nothing is sent by it until the node says that it runs it. */
  expect(node: string, target: NodeTarget): void {
    this.#expected.set(node, { ...target, identity: summaryOf(target.image).identity });
    this.names.add(target.plan);
    if (!this.#running.has(node)) this.noteRunning(node, summaryOf(target.image).identity);
  }

  noteRunning(node: string, identity: string): void {
    const expected = this.#expected.get(node);
    if (expected?.identity !== identity) return;
    this.#expected.delete(node);
    this.#running.set(node, expected);
    this.#latest = expected.plan;
    const hosted = expected.plan.instances.filter((each) => each.node === node);
    this.#rehome(node, new Set(hosted.map(({ name }) => name)));
  }

  remove(node: string): void {
    this.#running.delete(node);
    this.#expected.delete(node);
    this.#rehome(node, new Set());
  }

  #rehome(node: string, hosted: Set<string>): void {
    for (const [instance, homes] of this.#homes) {
      const left = homes.filter((home) => home !== node || hosted.has(instance));
      if (left.length > 0) this.#homes.set(instance, left);
      else this.#homes.delete(instance);
    }
    for (const instance of hosted) {
      const homes = this.#homes.get(instance) ?? [];
      if (!homes.includes(node)) this.#homes.set(instance, [...homes, node]);
    }
  }
}
