// The Trace Event Format, which is the JSON that ui.perfetto.dev opens.

import { isUnderWay, packRows, payloadText, type Recorded, titleOf } from "./records.ts";

export interface RecordedRun {
  /** Put before its lanes' names, where a file has several runs. */
  name?: string;
  records: readonly Recorded[];
  /** Where the calls that are still open are cut off. */
  micros: number;
}

type TraceEvent = { ph: string; name: string; pid: number } & Record<string, unknown>;
type Slice = { record: Recorded; start: number; end: number };
type Track = { pid: number; tid: number; ts: number };

/** A lane is a process. Slices of one thread must nest, so those that overlap get a thread each. */
export function toPerfetto(runs: readonly RecordedRun[]): string {
  const events: TraceEvent[] = [];
  // Perfetto takes a thread that has its process's id for the main one, so the two share a count.
  let lastId = 0;
  for (const { name: run, records, micros } of runs) {
    const tracks = new Map<Recorded, Track>();
    for (const [lane, slices] of slicesByLane(records, micros)) {
      const pid = ++lastId;
      const name = run === undefined ? lane : `${run}: ${lane}`;
      events.push({ ph: "M", name: "process_name", pid, args: { name } });
      const rows = packRows(slices);
      for (const [index, slice] of slices.entries()) {
        const track = { pid, tid: pid + (rows[index] ?? 0), ts: slice.start };
        lastId = Math.max(lastId, track.tid);
        tracks.set(slice.record, track);
        events.push(eventOf(slice, track));
      }
      for (let tid = pid; tid <= lastId; tid++) {
        events.push({ ph: "M", name: "thread_name", pid, tid, args: { name: lane } });
      }
    }
    addArrows(events, tracks);
  }
  const lines = events.map((event) => JSON.stringify(event)).join(",\n");
  return `{"otherData":{"version":"Ambience 1"},"traceEvents":[\n${lines}\n]}\n`;
}

function slicesByLane(records: readonly Recorded[], micros: number): Map<string, Slice[]> {
  const lanes = new Map<string, Slice[]>();
  for (const record of records.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    // Perfetto drops what is before 0, as the start of a call on a live node can be.
    const start = Math.max(0, record.start);
    const slices = lanes.get(record.lane) ?? [];
    slices.push({
      record,
      start,
      end: Math.max(start + 1, isUnderWay(record) ? micros : record.end),
    });
    lanes.set(record.lane, slices);
  }
  return lanes;
}

function eventOf({ record, start, end }: Slice, track: Track): TraceEvent {
  if (record.type === "mark") return { ph: "I", name: record.text, cat: "mark", s: "t", ...track };
  const slice = { ph: "X", cat: record.type, ...track, dur: end - start };
  if (record.type === "burst") {
    const { call, from, to, frames, lost, bytes } = record;
    const args = { span: call?.span, from, to, frames, lost, bytes };
    return { ...slice, name: titleOf(record), args };
  }
  if (record.type === "awake") return { ...slice, name: titleOf(record) };
  if (record.type === "held") {
    const { call, sleeper, outcome } = record;
    return { ...slice, name: titleOf(record), args: { span: call?.span, sleeper, outcome } };
  }
  const call = record.type === "call" ? record : record.call;
  const name = `${call.server}.${call.procedure}`;
  const { trace, span, client, kind, outcome = "open" } = call;
  const payloads = { arguments: payloadText(call.arguments), result: payloadText(call.result) };
  return { ...slice, name, args: { trace, span, client, kind, outcome, ...payloads } };
}

/** From each call to its serving, and to the calls that it caused. */
function addArrows(events: TraceEvent[], tracks: ReadonlyMap<Recorded, Track>): void {
  const bySpan = new Map<number, Track>();
  for (const [record, track] of tracks) if (record.type === "call") bySpan.set(record.span, track);
  for (const [record, to] of tracks) {
    if (record.type !== "call" && record.type !== "serving") continue;
    const from = bySpan.get(record.type === "call" ? record.parent : record.call.span);
    if (!from || from.ts > to.ts) continue;
    const arrow = { name: "causes", cat: "call", id: events.length };
    events.push({ ph: "s", ...arrow, ...from }, { ph: "f", bp: "e", ...arrow, ...to });
  }
}
