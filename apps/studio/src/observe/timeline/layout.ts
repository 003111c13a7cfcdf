// Turns a lane's records into a bounded number of bars. This runs in the worker.

import {
  callOf,
  isIdleWait,
  isUnderWay,
  packRows,
  type Recorded,
  titleOf,
} from "@ambience/wasm-node";

export interface Bar {
  /** Of its record, or of its first. */
  id: number;
  /** Over 1, it stands for records that are too close to tell apart. */
  count: number;
  start: number;
  end: number;
  /** Where the next bar of its row begins. */
  roomUntil: number;
  row: number;
  text: string;
  tone: ReturnType<typeof toneOf> | "many";
  isOpen: boolean;
  trace?: number;
}

/** Records that share a bar. */
export interface Heap {
  records: [Recorded, ...Recorded[]];
  start: number;
  end: number;
  row: number;
}

export const rowLimit = 5;
/** In pixels: the least width of a bar, and of one in a crowded view. */
export const grains = { sparse: 5, crowded: 32 };

export const endOf = (record: Recorded, now: number) => (isUnderWay(record) ? now : record.end);

export function isIdle(record: Recorded): boolean {
  const call = callOf(record);
  return !!call && isIdleWait(call);
}

export function isTrouble(record: Recorded): boolean {
  if (record.type === "burst") return record.lost > 0;
  if (record.type === "mark") return record.isTrouble;
  if (record.type === "held") return record.outcome === "expired";
  return (callOf(record)?.outcome ?? "ok") !== "ok" && !isIdle(record);
}

function toneOf(record: Recorded) {
  if (isTrouble(record)) return "failed";
  if (record.type === "burst") return record.isRetry ? "retried" : "frames";
  if (isIdle(record)) return "idle";
  return record.type === "call" ? record.kind : record.type;
}

/**
 * Nothing is narrower than `grain`, a time. In a crowded view, all that is shorter shares a bar with
 * its neighbours. So does all that finds no free row.
 */
export function arrange(records: Recorded[], now: number, grain: number, isCrowded: boolean) {
  const heaps: Heap[] = [];
  const bins = new Map<number, Heap>();
  for (const record of records) {
    const end = endOf(record, now);
    const bin = isCrowded && end - record.start < grain && Math.floor(record.start / grain);
    const shared = bin === false ? undefined : bins.get(bin);
    if (shared) {
      shared.records.push(record);
      continue;
    }
    const start = bin === false ? record.start : bin * grain;
    const until = bin === false ? Math.max(end, start + grain) : (bin + 1) * grain;
    const heap: Heap = { records: [record], start, end: until, row: 0 };
    heaps.push(heap);
    if (bin !== false) bins.set(bin, heap);
  }
  return stacked(heaps.sort((a, b) => a.start - b.start || b.end - a.end));
}

function stacked(heaps: Heap[]): Heap[] {
  const rows = packRows(heaps, rowLimit);
  let lowest: Heap | undefined;
  return heaps.filter((heap, index) => {
    heap.row = rows[index] ?? 0;
    if (heap.row < rowLimit - 1) return true;
    if (!lowest || lowest.end <= heap.start) {
      lowest = heap;
      return true;
    }
    for (const record of heap.records) lowest.records.push(record);
    lowest.end = Math.max(lowest.end, heap.end);
    return false;
  });
}

export function barsOf(heaps: Heap[]): Bar[] {
  const nextStarts: number[] = [];
  const bars = heaps.toReversed().map(({ records, start, end, row }): Bar => {
    const [first] = records;
    const roomUntil = nextStarts[row] ?? Infinity;
    nextStarts[row] = start;
    const place = { id: first.id, count: records.length, start, end, row, roomUntil };
    if (records.length > 1) {
      const tone = records.some(isTrouble) ? "failed" : "many";
      return { ...place, text: String(records.length), tone, isOpen: false };
    }
    const looks = { text: titleOf(first), tone: toneOf(first), isOpen: isUnderWay(first) } as const;
    return { ...place, ...looks, trace: callOf(first)?.trace };
  });
  return bars.reverse();
}
