// The line tables at the end of an image's file. docs/internals/formats.md has the format.

import type { SourceLine } from "../cluster.ts";
import { trailerOf } from "../image-trailer.ts";

export interface CrashAddresses {
  /** Of the image that the node runs, which may not be the one that was built. */
  identity: string | undefined;
  group: string;
  /** It was stopped at no instruction in particular, so a neighbour's line is as good. */
  isStuck: boolean;
  /** The innermost first. */
  addresses: number[];
}

/** The innermost of the addresses that lies in one of the project's files. */
export function findSource(image: Uint8Array, crash: CrashAddresses): SourceLine | undefined {
  const tables = trailerOf(image);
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
