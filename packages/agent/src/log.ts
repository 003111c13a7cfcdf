import type { NodeEvent } from "@ambience/wasm-node";

/** Its texts may quote a hub or a node, so they must be escaped for a terminal. */
export interface AgentLog {
  note(text: string): void;
  warn(text: string): void;
  /** From a node, such as a line of a service's log. */
  event(event: NodeEvent): void;
}
