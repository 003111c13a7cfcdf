import type { ClusterView } from "./cluster-view.ts";
import type { ReportOf } from "./reports.ts";

export interface NodeStatus {
  identity: string;
  /** Differs from one boot to the next. */
  epoch: number;
  micros: number;
  messageLimit: number;
  /** The id of the greeting that this answers. */
  greeting: number;
  /** Otherwise it was built by another project, or before the keys were rotated. */
  hasOurKeys: boolean;
}

/** What each node last said of its boot and its image. */
export class Roster {
  readonly #view: ClusterView;
  readonly #statuses = new Map<string, NodeStatus>();
  readonly #running = new Map<string, string>();

  constructor(view: ClusterView) {
    this.#view = view;
  }

  statusOf(node: string): NodeStatus | undefined {
    return this.#statuses.get(node);
  }

  /** The image whose groups the node runs. It announces that only once it has finished adopting it. */
  runningOn(node: string): string | undefined {
    return this.#running.get(node);
  }

  noteRunning(node: string, identity: string): void {
    this.#running.set(node, identity);
    this.#view.noteRunning(node, identity);
  }

  /** Says what has happened to the node since its last announcement, if anything has. */
  noteAnnouncement(node: string, report: ReportOf<"identity">, hasOurKeys: boolean) {
    const { id: greeting, identity, epoch, micros, messageLimit } = report;
    const before = this.#statuses.get(node);
    this.#statuses.set(node, { identity, epoch, micros, messageLimit, greeting, hasOurKeys });
    if (before?.epoch === epoch && before.identity === identity) return undefined;
    this.noteRunning(node, identity);
    if (!before) return "appeared";
    return before.epoch === epoch ? "adopted" : "restarted";
  }

  forget(node: string): void {
    this.#statuses.delete(node);
    this.#running.delete(node);
  }
}
