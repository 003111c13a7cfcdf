import { refusals } from "@ambience/caplets";
import { decodeMessage, type Value, WireError } from "@ambience/lidl-lang";
import { type BindingKind, findNamed } from "@ambience/manifest-model";
import { errorOf } from "../call-status.ts";
import type { CrashEvent, NodeEvent } from "../cluster.ts";
import { describeFault, faults } from "../crash-causes.ts";
import type { Names } from "../names.ts";
import { readResult } from "../results.ts";
import type { ClusterView } from "./cluster-view.ts";
import type { ReportOf } from "./reports.ts";
import { findSource } from "./source-lines.ts";

/** In the order of `call_kind` in kernel/node/owner/channel.hpp, before the owner's and a guest's. */
const callKinds: BindingKind[] = ["direct", "ipc", "network"];

const GUEST_KIND = 4;

/** Turns reports, which hold ids and addresses, into events, which hold names and lines. */
export class Interpreter {
  readonly #names: Names;
  readonly #view: ClusterView;

  constructor(view: ClusterView) {
    this.#names = view.names;
    this.#view = view;
  }

  toEvent(
    node: string,
    identity: string | undefined,
    report: ReportOf<
      | "log"
      | "call"
      | "span"
      | "payload"
      | "sent"
      | "crashed"
      | "denied"
      | "forged"
      | "listening"
      | "held"
    >,
  ): NodeEvent {
    const origin = { node, micros: report.micros };
    switch (report.type) {
      case "log": {
        const instance = report.instance === 0 ? node : this.#names.of(report.instance);
        return { ...origin, type: "log", instance, text: report.text };
      }
      case "call": {
        const kind = callKinds[report.kind] ?? "network";
        const { trace, span } = report;
        return { ...origin, type: "call", trace, span, ...this.#parties(report), kind };
      }
      case "payload": {
        const { type, part, span, bytes } = report;
        const server = this.#names.of(report.server);
        const procedure = this.#names.ofProcedure(report.procedure);
        const value = this.#decode(report);
        const content = value === undefined ? { bytes } : { bytes, value };
        return { ...origin, type, part, span, server, procedure, ...content };
      }
      case "sent": {
        const { type, span, head, frames, bytes } = report;
        const hop = { network: this.#names.of(report.link), to: this.#names.of(report.neighbour) };
        return { ...origin, type, ...hop, span, head, frames, bytes };
      }
      case "span": {
        const { trace, span, parent, status, durationMicros } = report;
        const kind = callKinds[report.kind] ?? "owner";
        const client = report.kind === GUEST_KIND ? "guest" : "owner";
        const parties = { ...this.#parties(report), ...(kind === "owner" && { client }) };
        const outcome = errorOf(status) ?? "ok";
        const ids = { trace, span, parent };
        return { ...origin, type: "span", ...ids, ...parties, kind, outcome, durationMicros };
      }
      case "listening":
        return { ...report, node };
      case "held":
        return { ...report, node, sleeper: this.#names.of(report.sleeper) };
      case "denied": {
        const { client, server, procedure } = this.#parties({ ...report, client: report.source });
        const why = refusals[report.refusal]?.sentence ?? "";
        const text = `Denied ${server}.${procedure} to ${client}. ${why}`;
        return { ...origin, type: "log", instance: node, text };
      }
      case "forged": {
        const [network, caller] = [report.link, report.caller].map((id) => this.#names.of(id));
        const text = `Dropped a packet on ${network}, for a call from ${caller}, that fails its check. It was changed on the way, or the two nodes have different keys.`;
        return { ...origin, type: "log", instance: node, text };
      }
      case "crashed":
        return this.#toCrash(node, identity, report);
    }
  }

  /** Undefined if the message is not there, or is not what this plan expects. */
  #decode({ part, procedure: fingerprint, message }: ReportOf<"payload">): Value | undefined {
    const procedure = this.#names.procedure(fingerprint);
    if (!procedure || !message) return undefined;
    if (part === "result") return readResult(procedure, message);
    try {
      return decodeMessage(procedure.parameters, message);
    } catch (error) {
      if (error instanceof WireError) return undefined;
      throw error;
    }
  }

  #parties({ client, server, procedure }: Record<"client" | "server" | "procedure", number>) {
    return {
      client: this.#names.of(client),
      server: this.#names.of(server),
      procedure: this.#names.ofProcedure(procedure),
    };
  }

  #toCrash(node: string, identity: string | undefined, report: ReportOf<"crashed">): CrashEvent {
    const { micros, addresses } = report;
    const group = this.#names.of(report.group);
    const plan = this.#view.planOf(node);
    const instance = plan.instances.find(({ id }) => id === report.instance);
    const watchdog = findNamed(plan.groups, group)?.watchdogMicros;
    const fault = faults[report.fault] ?? "trap";
    const culprit = report.instance === 0 ? "it" : this.#names.of(report.instance);
    const which =
      instance && instance.service !== culprit ? `, in service ${instance.service}` : "";
    const image = this.#view.imageOf(node);
    const source =
      image && findSource(image, { identity, group, addresses, isStuck: fault === "stuck" });
    return {
      node,
      micros,
      type: "crashed",
      group,
      fault,
      reason: `${culprit} ${describeFault(fault, watchdog)}${which}`,
      ...(instance && { service: instance.service }),
      ...(source && { source }),
    };
  }
}
