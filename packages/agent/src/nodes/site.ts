import { formatValue, parseValue } from "@ambience/lidl-lang";
import { HostedNodes } from "@ambience/live-cluster";
import { emptyPlan } from "@ambience/manifest-model";
import type { BoardCall } from "@ambience/rollout/boards";
import type { CallRequest } from "@ambience/wasm-node";
import {
  limits,
  type NodeReport,
  type Order,
  type Question,
  type Reply,
} from "../protocol/index.ts";
import type { StateFolder } from "../state-folder.ts";
import { BoardCourier } from "./board-courier.ts";
import { NodeRunner, type RunnerSurroundings } from "./node-runner.ts";

interface SiteOptions extends Omit<RunnerSurroundings, "hosts" | "folder"> {
  state: StateFolder;
  /** An order's. It derives from the project's key, as the signing key does, so it never changes. */
  admission: string;
}

/** The nodes that an agent runs, and the boards that it updates through them. */
export class Site {
  readonly #around: RunnerSurroundings;
  readonly #runners = new Map<string, NodeRunner>();
  readonly #couriers = new Map<string, BoardCourier>();

  constructor({ state, admission, ...options }: SiteOptions) {
    const hosts = new HostedNodes({
      plan: emptyPlan,
      images: new Map(),
      folder: state.files,
      field: {
        admission,
        emulatesBoards: options.emulatesBoards,
        folderOf: (node) => state.storageOf(node),
        onLost: (node, reason) => this.#runners.get(node)?.lose(reason),
      },
      onOwner: (node, packet) => this.#runners.get(node)?.receive(packet),
      onProgress: (message) => options.log.note(message),
    });
    this.#around = { ...options, hosts, folder: state.files };
  }

  get reports(): NodeReport[] {
    const names = new Set([...this.#runners.keys(), ...this.#couriers.keys()]);
    return [...names].flatMap((node) => this.#reportOf(node) ?? []);
  }

  /** It returns at once. Each node gets there in its own time, and the others do not wait for it. */
  follow({ nodes, boards, revoked }: Pick<Order, "nodes" | "boards" | "revoked">): void {
    for (const { node } of nodes) {
      if (!this.#runners.has(node)) this.#runners.set(node, new NodeRunner(node, this.#around));
    }
    for (const [name, runner] of this.#runners) {
      void runner.want(
        nodes.find(({ node }) => node === name),
        revoked,
      );
      if (runner.isGone) this.#runners.delete(name);
    }
    const around = { ...this.#around, gatewayAt: (node: string) => this.#gatewayAt(node) };
    for (const { node } of boards) {
      if (!this.#couriers.has(node)) this.#couriers.set(node, new BoardCourier(node, around));
    }
    for (const [name, courier] of this.#couriers) {
      const order = boards.find(({ node }) => node === name);
      courier.want(order);
      if (!order) this.#couriers.delete(name);
    }
  }

  /** Throws if the question cannot be put. */
  async answer(question: Question): Promise<Reply> {
    const { node } = question;
    if (question.type === "call") return this.#call(question);
    await Promise.all([this.#couriers.get(node)?.probe(), this.#runners.get(node)?.probe()]);
    const report = this.#reportOf(node);
    if (!report) throw new Error(`This agent has no node ${node}.`);
    return { type: "node", report };
  }

  /** Resolves once the nodes have drained, and no process is left. */
  async stop(): Promise<void> {
    for (const courier of this.#couriers.values()) courier.want(undefined);
    const { hosts } = this.#around;
    // A call from outside may still need the other nodes, so those that let such calls in go first.
    const all = [...this.#runners];
    const ingresses = all.filter(([node]) => hosts.exportsOf(node).length > 0);
    for (const turn of [ingresses, all]) {
      await Promise.all(turn.map(([, runner]) => runner.want(undefined, [])));
    }
    await hosts.stop();
  }

  async #call({ node, ...question }: Extract<Question, { type: "call" }>): Promise<Reply> {
    const values = parseValue(question.with) as CallRequest["with"];
    const outcome = await this.#runners.get(node)?.call({ ...question, with: values });
    const start = question.as ?? question.instance;
    if (!outcome) {
      throw new Error(`This agent has no running node ${node} with an instance ${start}.`);
    }
    const { micros } = outcome;
    if (!outcome.ok) return { type: "error", error: outcome.error, micros };
    const value = formatValue(outcome.value);
    if (value.length > limits.valueCharacters) return { type: "error", error: "too_large", micros };
    return { type: "result", value, micros };
  }

  /** Until the gateway runs and has a route to them, its boards are as any that do not answer. */
  #gatewayAt(node: string): BoardCall {
    return async (request) =>
      this.#runners.get(node)?.call(request) ?? { ok: false, error: "busy", micros: 0 };
  }

  /** A board that is emulated or on a serial port is heard both by its owner and through the mesh. */
  #reportOf(node: string): NodeReport | undefined {
    const [runner, courier] = [this.#runners.get(node), this.#couriers.get(node)];
    const owned = runner?.isGone === false ? runner.report : undefined;
    if (!owned || !courier) return owned ?? courier?.report;
    const overMesh = courier.report;
    // Only the updater knows whether an update is confirmed, but its gateway may start after the board.
    const isOwnersWord =
      owned.state === "failed" || (!courier.hasUpdate && overMesh.state !== "failed");
    return {
      ...(isOwnersWord ? owned : overMesh),
      sequence: overMesh.sequence,
      crashes: owned.crashes,
    };
  }
}
