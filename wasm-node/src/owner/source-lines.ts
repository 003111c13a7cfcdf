// The line tables at the end of an image's file. docs/images.md has the format.

import type { SourceLine } from "../cluster.ts";

const FORMAT = 1;
const MAGIC = "AELN";
const TAIL_BYTES = 12;
/** A Linux image ends with these, which it reads itself. */
const LINUX_TRAILER_BYTES = 16;

interface LineTables {
  identity: string;
  groups: Record<string, { files: string[]; rows: number[][] }>;
}

export interface CrashAddresses {
  /** Of the image that the node runs, which may not be the one that was built. */
  identity: string | undefined;
  group: string;
  /** It was stopped at no instruction in particular, so a neighbour's line is as good. */
  isStuck: boolean;
  /** The innermost first. */
  addresses: number[];
}

/** A group may crash over and over, and most never do. */
const parsed = new WeakMap<Uint8Array, LineTables | undefined>();

/** The innermost of the addresses that lies in one of the project's files. */
export function findSource(image: Uint8Array, crash: CrashAddresses): SourceLine | undefined {
  if (!parsed.has(image)) {
    parsed.set(image, readTables(image) ?? readTables(image.subarray(0, -LINUX_TRAILER_BYTES)));
  }
  const tables = parsed.get(image);
  if (!tables || tables.identity !== crash.identity) return undefined;
  const { files = [], rows = [] } = tables.groups[crash.group] ?? {};
  for (const address of crash.addresses) {
    const at = rows.findLastIndex(([start = 0]) => start <= address);
    const isMadeUp = rows[at]?.[2] === 0;
    const [, index = -1, line] = rows[crash.isStuck && isMadeUp ? at + 1 : at] ?? [];
    const file = files[index];
    if (file && line) return { file, line };
  }
  return undefined;
}

function readTables(image: Uint8Array): LineTables | undefined {
  const text = (start: number, end?: number) =>
    new TextDecoder().decode(image.subarray(start, end));
  if (image.length < TAIL_BYTES || text(-MAGIC.length) !== MAGIC) return undefined;
  const tail = new DataView(image.buffer, image.byteOffset + image.length - TAIL_BYTES);
  if (tail.getUint32(4, true) !== FORMAT) return undefined;
  return JSON.parse(text(-TAIL_BYTES - tail.getUint32(0, true), -TAIL_BYTES));
}
