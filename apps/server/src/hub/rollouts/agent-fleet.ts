import type { Fleet, NodeReport, Order, Target } from "@ambience/rollout";
import { watcherOf } from "../agents/orders.ts";
import type { HubContext } from "../context.ts";
import type { LastRollout } from "../records/records.ts";
import type { Assignment, HeardNode } from "../records/shapes.ts";
import { assign, type Destination } from "./assigning.ts";

/** Between two questions to a node that is settling. Its agent would report by itself, but later. */
const promptMillis = 500;
const promptLastsMillis = 10_000;

/** The field, as one rollout's engine sees it. */
export class AgentFleet implements Fleet {
  readonly #hub: HubContext;
  readonly #run: LastRollout;
  /** When each node may next be prompted. */
  readonly #promptAt = new Map<string, number>();

  constructor(hub: HubContext, run: LastRollout) {
    this.#hub = hub;
    this.#run = run;
  }

  now(): number {
    return Date.now() * 1000;
  }

  wait(micros: number): Promise<void> {
    const { news, signal } = this.#hub;
    return news.after(news.edition, micros / 1000, signal);
  }

  tell({ id, node, target }: Order): Promise<void> {
    return assign(this.#hub, node, id, target && this.#destinationOf(node, target));
  }

  async hear(node: string): Promise<NodeReport | undefined> {
    const { records } = this.#hub;
    const assignment = records.assignmentOf(node);
    if (assignment && !assignment.target) return this.#hearOfStopping(assignment);
    const heard = records.hearing.nodes.get(node);
    const order = assignment && (this.#refusalOf(assignment) ?? orderIn(heard));
    if (order?.state === "done" && order.id.startsWith(this.#run.journal.id)) this.#prompt(node);
    const { identity, groups = [], progress, state } = heard?.report ?? {};
    return {
      heardAtMicros: (heard?.heardAt ?? 0) * 1000,
      identity,
      isUp: state === "running" && groups.every(({ isUp }) => isUp),
      order,
      transfer: progress && { sent: progress.done, total: progress.total },
      crashes: (heard?.crashes ?? []).map(({ group = "kernel", reason, source, at }) => {
        return { group, reason, source, atMicros: at * 1000 };
      }),
    };
  }

  /** An image that both releases have counts as of the one that the rollout is heading for. */
  #destinationOf(node: string, { identity, sha256, plan }: Target): Destination {
    const { from, to, rollout, journal } = this.#run;
    const having = (journal.state === "rolling-out" ? [to, from] : [from, to]).find((number = 0) =>
      this.#hub.records.sound
        .get(number)
        ?.images.some((image) => image.node === node && image.identity === identity),
    );
    const wave = rollout.waves.find(({ moves }) =>
      moves.some((move) => move.node === node && move.after?.identity === identity),
    );
    const stage = having === undefined ? (wave?.stage ?? "") : "";
    return { release: having ?? to, stage, identity, sha256, plan };
  }

  /** It has stopped once its agent no longer lists it. With no agent, there is nobody to wait for. */
  #hearOfStopping({ node, id }: Assignment): NodeReport {
    const { records } = this.#hub;
    const watcher = watcherOf(records, node);
    const agent = watcher && records.hearing.agents.get(watcher.id);
    const state = agent?.listed.includes(node) ? "working" : "done";
    const heardAtMicros = (agent?.at ?? Date.now()) * 1000;
    return { heardAtMicros, isUp: false, order: { id, state }, crashes: [] };
  }

  #refusalOf({ node, id }: Assignment): NodeReport["order"] {
    const { records } = this.#hub;
    const agent = watcherOf(records, node)?.id ?? "";
    const refusal = records.hearing.agents.get(agent)?.refusal;
    const issued = records.issuedTo(agent);
    const isRefused = issued?.signature === refusal?.signature && issued?.assignments.includes(id);
    const isTaken = records.hearing.nodes.get(node)?.report.assignment === id;
    return isRefused && !isTaken ? { id, state: "failed", reason: refusal?.reason } : undefined;
  }

  /** The reply comes in a report, which has the news of the node too. */
  #prompt(node: string): void {
    const { records, questions } = this.#hub;
    const agent = watcherOf(records, node);
    if (!agent || Date.now() < (this.#promptAt.get(node) ?? 0)) return;
    this.#promptAt.set(node, Infinity);
    const rest = () => this.#promptAt.set(node, Date.now() + promptMillis);
    questions.ask(agent.id, { type: "inspect", node }, promptLastsMillis).then(rest, rest);
  }
}

function orderIn(heard: HeardNode | undefined): NodeReport["order"] {
  if (heard?.report.assignment === undefined) return undefined;
  const { assignment: id, state, error: reason } = heard.report;
  const states = { changing: "working", running: "done", failed: "failed" } as const;
  return { id, state: states[state], reason };
}
