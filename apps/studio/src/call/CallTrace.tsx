import { counted } from "@ambience/basics";
import type { BindingKind } from "@ambience/manifest-model";
import type { Trace, TracedCall } from "@ambience/wasm-node";
import { useState } from "react";
import { bindingKinds, formatDuration } from "../wording.ts";

/** How often each instance called each procedure. */
function tally({ calls }: Trace) {
  const tallies = new Map<string, { kind: BindingKind; times: number }>();
  for (const { client, server, procedure, kind } of calls) {
    if (kind === "owner") continue;
    const call = `${client} → ${server}.${procedure}`;
    tallies.set(call, { kind, times: (tallies.get(call)?.times ?? 0) + 1 });
  }
  return [...tallies];
}

function Span({ call, totalMicros }: { call: TracedCall; totalMicros: number }) {
  const { server, procedure, kind, depth, outcome, startMicros, durationMicros } = call;
  const share = (micros: number) => `${(100 * micros) / totalMicros}%`;
  const isOk = outcome === "ok";
  return (
    <tr>
      <th scope="row" className="clipped" style={{ paddingLeft: `${depth}ch` }}>
        {server}.{procedure}
      </th>
      <td>
        <div
          className={`bar ${isOk ? kind : "failed"}`}
          style={{ marginLeft: share(startMicros), width: share(durationMicros) }}
        />
      </td>
      <td className={isOk ? "" : "danger"}>{isOk ? formatDuration(durationMicros) : outcome}</td>
    </tr>
  );
}

export function CallTrace({ trace }: { trace: Trace }) {
  const [isOpen, setIsOpen] = useState(false);
  const { calls, dropped } = trace;
  if (calls.length < 2) return null;
  const totalMicros = Math.max(1, ...calls.map((call) => call.startMicros + call.durationMicros));
  return (
    <>
      {tally(trace).map(([call, { kind, times }]) => (
        <p key={call} className="caption">
          {call} {times > 1 && `× ${times} `}
          <span className={`kind ${kind}`}>{bindingKinds[kind]}</span>
        </p>
      ))}
      {dropped > 0 && <p className="caption">and {counted(dropped, "earlier call")}</p>}
      <details className="trace" onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
        <summary className="caption">Trace</summary>
        {isOpen && (
          <table aria-label="Trace">
            <tbody>
              {calls.map((call) => (
                <Span key={call.span} call={call} totalMicros={totalMicros} />
              ))}
            </tbody>
          </table>
        )}
      </details>
    </>
  );
}
