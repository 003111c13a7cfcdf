import type { CallError } from "@ambience/manifest-model";
import { memo } from "react";
import { bindingKinds, formatDuration } from "../wording.ts";
import { type PastCall, useCalls } from "./calls.ts";
import { showFields, showValue } from "./values.ts";

const meanings: Record<CallError, string> = {
  timeout: "No answer came before the deadline.",
  crashed: "The service crashed, or was restarted, during the call.",
  denied: "The caller may not use this procedure.",
  busy: "The service had no room for another call.",
  too_large: "The message does not fit the node's buffers.",
  incompatible: "The two ends were built from different interfaces.",
  failed: "The service itself reported a failure.",
};

function Answer({ procedure, result }: Pick<PastCall, "procedure" | "result">) {
  if (result === undefined) return <p className="muted">Waiting for the answer…</p>;
  if (typeof result === "string") return <p className="danger">{result}</p>;
  return (
    <>
      <div className="row">
        <output aria-label="Result" className={result.ok ? "good" : "danger"}>
          {result.ok ? showValue(procedure.result, result.value) : `error: ${result.error}`}
        </output>
        <span className="caption">{formatDuration(result.micros)}</span>
      </div>
      {!result.ok && <p className="caption">{meanings[result.error]}</p>}
      {result.caused.map(({ client, server, procedure, kind, times }) => {
        const call = `${client} → ${server}.${procedure}`;
        return (
          <p key={call} className="caption">
            {call} {times > 1 && `× ${times} `}
            <span className={`kind ${kind}`}>{bindingKinds[kind]}</span>
          </p>
        );
      })}
    </>
  );
}

const Entry = memo(function Entry({ call }: { call: PastCall }) {
  const { instance, procedure, result } = call;
  return (
    <li>
      <code className="muted clipped">
        {instance}.{procedure.name}({showFields(procedure.parameters, call.with)})
      </code>
      <Answer procedure={procedure} result={result} />
    </li>
  );
});

export function PastCalls() {
  const past = useCalls((state) => state.past);
  return (
    <ol className="past-calls" aria-label="Calls">
      {past.map((call) => (
        <Entry key={call.id} call={call} />
      ))}
    </ol>
  );
}
