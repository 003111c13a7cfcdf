import type { NodeEvent, SpanEvent } from "../cluster.ts";

export const traceLimits = { traces: 100, spans: 200 };

/** A call, and the calls that were made while it was served. */
export interface TracedCall extends SpanEvent {
  /** How far it is from the root. */
  depth: number;
  /** From the start of the root. Across nodes it is an estimate, as their clocks differ. */
  startMicros: number;
}

export interface Trace {
  id: number;
  /** Each call is followed by those that it caused, in the order in which they began. */
  calls: TracedCall[];
  /** How many of the calls that ended first are left out, for lack of room. */
  dropped: number;
}

/** Assembles spans, which come from many nodes in any order, into the latest few traces. */
export class TraceBuffer {
  /** The one that has been quiet for longest comes first. */
  readonly #traces = new Map<number, { spans: SpanEvent[]; dropped: number }>();

  note(event: NodeEvent): void {
    if (event.type !== "span") return;
    const trace = this.#traces.get(event.trace) ?? { spans: [], dropped: 0 };
    // A call ends after those that it waits for, so dropping the earliest keeps the tree whole.
    if (trace.spans.push(event) > traceLimits.spans) {
      trace.spans.shift();
      trace.dropped++;
    }
    this.#traces.delete(event.trace);
    this.#traces.set(event.trace, trace);
    for (const id of this.#traces.keys()) {
      if (this.#traces.size <= traceLimits.traces) break;
      this.#traces.delete(id);
    }
  }

  find(id: number | undefined): Trace | undefined {
    if (id === undefined) return undefined;
    const trace = this.#traces.get(id);
    return trace && { id, calls: assemble(trace.spans), dropped: trace.dropped };
  }

  /** The latest comes last. */
  recent(count: number): Trace[] {
    const ids = [...this.#traces.keys()];
    return ids.slice(Math.max(0, ids.length - count)).flatMap((id) => this.find(id) ?? []);
  }
}

const beganAt = (span: SpanEvent) => span.micros - span.durationMicros;

/** A call whose parent has not ended, or was lost with its node, is shown as another root. */
function assemble(spans: SpanEvent[]): TracedCall[] {
  const unplaced = new Set(spans.toSorted((a, b) => beganAt(a) - beganAt(b)));
  const calls: TracedCall[] = [];
  const place = (span: SpanEvent, depth: number, startMicros: number) => {
    const call = { ...span, depth, startMicros };
    calls.push(call);
    unplaced.delete(span);
    const children = [...unplaced].filter(({ parent }) => parent === span.span);
    const shift = clockShift(call, children);
    for (const child of children) {
      if (unplaced.has(child)) place(child, depth + 1, beganAt(child) + shift);
    }
  };
  const ids = new Set(spans.map(({ span }) => span));
  for (const span of unplaced) if (!ids.has(span.parent)) place(span, 0, 0);
  return calls;
}

/**
 * What to add to the children's clock, which is that of the parent's server. On another node, the
 * way there is taken to be as long as the way back.
 */
function clockShift(parent: TracedCall, children: SpanEvent[]): number {
  if (parent.kind !== "network") return parent.startMicros - beganAt(parent);
  const first = Math.min(...children.map(beganAt));
  const last = Math.max(...children.map(({ micros }) => micros));
  const slack = Math.max(0, parent.durationMicros - (last - first));
  return parent.startMicros + Math.floor(slack / 2) - first;
}
