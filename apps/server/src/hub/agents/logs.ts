import type { LogLine } from "@ambience/agent/protocol";
import type { FieldLogLine } from "@ambience/studio-api";
import { hubLimits } from "../limits.ts";

/** Each node's latest lines, in memory. */
export class Logs {
  readonly #byNode = new Map<string, FieldLogLine[]>();

  add({ node, instance, text, agoMillis }: LogLine): void {
    const lines = this.#byNode.get(node) ?? [];
    this.#byNode.set(node, lines);
    lines.push({ at: Date.now() - agoMillis, node, instance, text });
    if (lines.length > hubLimits.logLinesOfANode) lines.shift();
  }

  /** Of all nodes, if none is named. The oldest first. */
  of(nodes: string[]): FieldLogLine[] {
    return [...this.#byNode]
      .flatMap(([node, lines]) => (nodes.length === 0 || nodes.includes(node) ? lines : []))
      .sort((a, b) => a.at - b.at);
  }
}
