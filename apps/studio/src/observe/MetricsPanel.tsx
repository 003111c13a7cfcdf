import type { GroupMetrics, HeapUse, NodeMetrics } from "@ambience/wasm-node";
import { useEffect, useState } from "react";
import { poll } from "../controls/polling.ts";
import { TableHead } from "../controls/TableHead.tsx";
import { readMetrics } from "../run/control.ts";
import { useRun } from "../run/state.ts";
import { formatBytes, formatDuration } from "../wording.ts";

const refreshMillis = 500;
const headings = ["Group", "Node", "Calls", "Errors", "Latency", "Queue", "Restarts", "Heap"];

/** Nodes are asked only while the panel shows, since a board's line is slow. */
function useMetrics(): NodeMetrics[] {
  const cluster = useRun((state) => state.cluster);
  const [nodes, setNodes] = useState<NodeMetrics[]>([]);
  useEffect(
    () => cluster && poll(refreshMillis, () => readMetrics().catch(() => []), setNodes),
    [cluster],
  );
  return cluster ? nodes : [];
}

function Figure({ value, note }: { value: string | number; note: string }) {
  return (
    <td>
      {value} <span className="caption">{note}</span>
    </td>
  );
}

function Heap({ bytes, peakBytes }: HeapUse) {
  return <Figure value={formatBytes(bytes)} note={`peak ${formatBytes(peakBytes)}`} />;
}

function GroupRow({ node, metrics }: { node: string; metrics: GroupMetrics }) {
  const { group, calls, errors, restarts } = metrics;
  return (
    <tr>
      <th scope="row">{group}</th>
      <td>{node}</td>
      <td>{calls}</td>
      <td className={errors > 0 ? "danger" : ""}>{errors}</td>
      {calls === 0 ? (
        <td />
      ) : (
        <Figure
          value={formatDuration(metrics.totalLatencyMicros / calls)}
          note={`worst ${formatDuration(metrics.worstLatencyMicros)}`}
        />
      )}
      <Figure value={metrics.queued} note={`peak ${metrics.peakQueued}`} />
      <td className={restarts > 0 ? "danger" : ""}>{restarts}</td>
      <Heap {...metrics.heap} />
    </tr>
  );
}

export function MetricsPanel() {
  const nodes = useMetrics();
  if (nodes.length === 0) {
    return <p className="empty">What each running group counts shows here.</p>;
  }
  return (
    <div className="metrics">
      <table aria-label="Metrics">
        <TableHead headings={headings} />
        <tbody>
          {nodes.flatMap(({ node, groups }) =>
            groups.map((each) => <GroupRow key={each.group} node={node} metrics={each} />),
          )}
          {nodes.map(({ node, kernelHeap }) => (
            <tr key={node} className="muted">
              <td>kernel</td>
              <td colSpan={6}>{node}</td>
              <Heap {...kernelHeap} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
