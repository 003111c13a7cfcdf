import { counted } from "@ambience/basics";
import {
  type BurstRecord,
  type CallRecord,
  callOf,
  isUnderWay,
  type Payload,
  type Recorded,
  titleOf,
} from "@ambience/wasm-node";
import { Binary, Focus, History, X } from "lucide-react";
import { IconButton } from "../../controls/IconButton.tsx";
import { bindingKinds, formatBytes, formatDuration } from "../../wording.ts";
import { examine } from "../packets/state.ts";
import { frameTrace, goBackTo, selectRecord } from "./state.ts";

type Fact = [name: string, value: string, style?: "code" | "danger" | "muted"];

function payloadFact(name: string, call: CallRecord, payload: Payload | undefined): Fact {
  if (payload?.text === "") return [name, "none", "muted"];
  if (payload?.text !== undefined) return [name, payload.text, "code"];
  if (payload) return [name, `${formatBytes(payload.bytes)}, too large to report`, "muted"];
  const why = call.kind === "direct" ? "never leave the group" : "were not reported";
  return [name, `its bytes ${why}`, "muted"];
}

function callFacts(call: CallRecord, isLive: boolean): Fact[] {
  const { client, kind, outcome, frames } = call;
  const facts = [payloadFact("Arguments", call, call.arguments)];
  if (outcome === "ok") facts.push(payloadFact("Result", call, call.result));
  else if (outcome) facts.push(["Error", outcome, "danger"]);
  facts.push(["From", kind === "owner" ? "you" : `${client}, ${bindingKinds[kind]}`]);
  if (kind === "network") {
    const lost = isLive ? "losses unknown" : `${frames.lost} lost`;
    facts.push(["Packets", `${frames.sent} sent, ${frames.sentAgain} again, ${lost}`]);
  }
  if (call.heldMicros) facts.push(["Held", `${formatDuration(call.heldMicros)}, for a sleeper`]);
  return facts;
}

function burstFacts({ from, lane, to, frames, bytes, call }: BurstRecord): Fact[] {
  return [
    ["Hop", `${from} → ${lane} → ${to}`],
    ["Size", `${formatBytes(bytes)} in ${counted(frames, "packet")}`],
    ...(call ? [["Call", titleOf(call), "code"] satisfies Fact] : []),
  ];
}

const lengthNames: Partial<Record<Recorded["type"], string>> = {
  serving: "Served in",
  awake: "Awake for",
  held: "Held for",
};

function timeFact(record: Recorded): Fact {
  const start = `at ${(record.start / 1e6).toFixed(6)} s`;
  if (isUnderWay(record)) return ["Open", `began ${start}`];
  if (record.end === record.start) return ["Time", start];
  const measured = record.type === "call" ? record.durationMicros : undefined;
  const took = `${formatDuration(measured ?? record.end - record.start)}, ${start}`;
  return [lengthNames[record.type] ?? "Took", took];
}

export function Details({ record, isLive }: { record: Recorded; isLive: boolean }) {
  const call = record.type === "burst" || record.type === "held" ? undefined : callOf(record);
  const heading = call ? `${call.server}.${call.procedure}` : titleOf(record);
  const facts: Fact[] = [
    timeFact(record),
    ...(call ? callFacts(call, isLive) : []),
    ...(record.type === "burst" ? burstFacts(record) : []),
    ...(record.type === "mark" ? [[record.lane, record.text] satisfies Fact] : []),
  ];
  return (
    <section className="timeline-details" aria-label="Selected in the timeline">
      <header className="row">
        <h3 className="clipped spacer" title={heading} aria-live="polite">
          {heading}
        </h3>
        {record.type === "burst" && !isLive && (
          <IconButton
            icon={Binary}
            label="Look at its first packet"
            onClick={() => examine({ burst: record.id })}
          />
        )}
        <IconButton
          icon={Focus}
          label="Fit its trace (Enter)"
          onClick={() => frameTrace(record.id)}
        />
        <IconButton
          icon={History}
          label={isLive ? "A live cluster cannot go back in time" : "Go back to its start (G)"}
          disabled={isLive}
          onClick={() => goBackTo(record.start)}
        />
        <IconButton icon={X} label="Close (Escape)" onClick={() => selectRecord(undefined)} />
      </header>
      <dl>
        {facts.map(([name, value, style]) => (
          <div key={name}>
            <dt className="clipped">{name}</dt>
            <dd className={style}>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
