import type { BindingKind } from "@ambience/manifest-model";
import type { NodeEvent } from "../cluster.ts";
import type { Names } from "../names.ts";
import type { Report } from "./messages.ts";

/** In the order of `call_kind` in kernel/node/owner_channel.hpp. */
const callKinds: BindingKind[] = ["direct", "ipc", "network"];

/** In the order of `fault` in kernel/base/fault.hpp. */
const faults = [
  "trapped (a null or wild pointer, a division by zero or a stack overflow)",
  "ran out of memory",
  "aborted (a failed check, or the value of a result that holds an error)",
  "did not yield for 2 s",
  "corrupted its rings",
];

export function toEvent(
  node: string,
  report: Extract<Report, { type: "log" | "call" | "crashed" }>,
  names: Names,
): NodeEvent {
  const origin = { node, micros: report.micros };
  switch (report.type) {
    case "log": {
      const instance = report.instance === 0 ? node : names.of(report.instance);
      return { ...origin, type: "log", instance, text: report.text };
    }
    case "call":
      return {
        ...origin,
        type: "call",
        client: names.of(report.client),
        server: names.of(report.server),
        procedure: names.ofProcedure(report.procedure),
        kind: callKinds[report.kind] ?? "network",
      };
    case "crashed": {
      const culprit = report.instance === 0 ? "it" : names.of(report.instance);
      const reason = `${culprit} ${faults[report.fault] ?? "crashed"}`;
      return { ...origin, type: "crashed", group: names.of(report.group), reason };
    }
  }
}
