// Metrics and traces, for people.

import type { NodeMetrics, Trace } from "@ambience/wasm-node";

const milliseconds = (micros: number) => `${(micros / 1000).toFixed(3)} ms`;

export function metricsRows(nodes: NodeMetrics[]): string[][] {
  const headings = "NODE GROUP CALLS ERRORS MEAN WORST QUEUED PEAK RESTARTS HEAP PEAK".split(" ");
  const rows = nodes.flatMap(({ node, groups, kernelHeap }) => [
    ...groups.map((each) => [
      node,
      each.group,
      each.calls,
      each.errors,
      each.calls === 0 ? "-" : milliseconds(each.totalLatencyMicros / each.calls),
      each.calls === 0 ? "-" : milliseconds(each.worstLatencyMicros),
      each.queued,
      each.peakQueued,
      each.restarts,
      each.heap.bytes,
      each.heap.peakBytes,
    ]),
    [node, "(kernel)", ...Array(7).fill(""), kernelHeap.bytes, kernelHeap.peakBytes],
  ]);
  return [headings, ...rows.map((row) => row.map(String))];
}

export function traceRows({ calls, dropped }: Trace): string[][] {
  const rows = calls.map((call) => [
    `${"  ".repeat(call.depth)}${call.server}.${call.procedure}`,
    `from ${call.client}`,
    call.kind === "owner" ? "" : call.kind,
    `+${milliseconds(call.startMicros)}`,
    milliseconds(call.durationMicros),
    call.outcome,
  ]);
  return dropped === 0 ? rows : [...rows, [`(${dropped} earlier calls left out)`]];
}
