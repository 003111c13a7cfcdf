// How the tests write calls and read their outcomes, whatever runs the node.

import type { NodeEvent } from "@ambience/wasm-node";

/** `target` is INSTANCE.PROCEDURE, where the instance may have a dot of its own. */
export function requestFor(target: string, values: object, withinMicros?: number) {
  const [, instance, procedure] = /^(.*)\.(.*)$/.exec(target);
  return { instance, procedure, with: values, withinMicros };
}

/** The value, or "error NAME". */
export const plainly = (outcome) => (outcome.ok ? outcome.value : `error ${outcome.error}`);

export const logsIn = (events: NodeEvent[]) =>
  events.flatMap((event) => (event.type === "log" ? [event.text] : []));
