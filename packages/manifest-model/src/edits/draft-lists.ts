// Some fields may be written as a list of names or as a map of them.

import { type Draft, type DraftMap, textOf } from "../yaml/draft.ts";

/** A map's keys, or a list's items. */
export function namesIn(draft: Draft | undefined): string[] {
  if (draft instanceof Map) return [...draft.keys()];
  return Array.isArray(draft) ? draft.map((item) => textOf(item) ?? "") : [];
}

export function hasName(draft: Draft | undefined, name: string): boolean {
  return draft instanceof Map ? draft.has(name) : namesIn(draft).includes(name);
}

export function isEmpty(draft: Draft | undefined): boolean {
  return draft instanceof Map ? draft.size === 0 : namesIn(draft).length === 0;
}

/** A list of networks becomes a map when one of them gets a role or an address. */
export function asMap(draft: Draft | undefined): DraftMap {
  return draft instanceof Map ? draft : new Map(namesIn(draft).map((name) => [name, new Map()]));
}

export function refill(map: DraftMap, entries: [string, Draft][]): void {
  map.clear();
  for (const [key, value] of entries) map.set(key, value);
}
