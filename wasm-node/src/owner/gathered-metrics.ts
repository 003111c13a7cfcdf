import type { GroupMetrics, NodeMetrics } from "../metrics.ts";
import type { ClusterView } from "./cluster-view.ts";
import type { ReportOf } from "./reports.ts";

/** Each node's latest metrics. They come as a report for each group, and then one for the kernel. */
export class GatheredMetrics {
  readonly #view: ClusterView;
  readonly #whole = new Map<string, NodeMetrics>();
  /** The answer that each node is part of the way through. */
  readonly #partial = new Map<string, { id: number; groups: GroupMetrics[] }>();

  constructor(view: ClusterView) {
    this.#view = view;
  }

  of(node: string): NodeMetrics | undefined {
    return this.#whole.get(node);
  }

  remove(node: string): void {
    this.#whole.delete(node);
    this.#partial.delete(node);
  }

  note(node: string, report: ReportOf<"metrics">): void {
    const { id, group, restarts, isUp, counts, micros } = report;
    const partial = this.#partial.get(node);
    const groups = partial?.id === id ? partial.groups : [];
    if (group !== 0) {
      groups.push({ group: this.#view.names.of(group), ...counts, restarts, isUp });
      this.#partial.set(node, { id, groups });
      return;
    }
    this.#partial.delete(node);
    // A serial line may have lost a part.
    if (groups.length < this.#groupCount(node)) return;
    this.#whole.set(node, { node, uptimeMicros: micros, kernelHeap: counts.heap, groups });
  }

  /** A group with no instance is not in its node's image. */
  #groupCount(node: string): number {
    const { groups } = this.#view.planOf(node);
    return groups.filter((group) => group.node === node && group.instances.length > 0).length;
  }
}
