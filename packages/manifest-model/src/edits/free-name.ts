import type { DrawnDevice } from "../devices/catalogue.ts";
import { maxNameLength } from "../names.ts";
import type { Manifest } from "../project/types.ts";

/** `base`, `base2`, `base3` and so on: the first that nothing in the manifest is called. */
export function freeName(manifest: Manifest, base: string): string {
  const { networks, nodes, groups, instances, imports } = manifest;
  const named = [...networks, ...nodes, ...groups, ...instances, ...imports];
  const taken = new Set(named.map(({ name }) => name));
  return firstFree(base, (name) => !taken.has(name));
}

/** The same among one node's devices. */
export function freeDeviceName(devices: DrawnDevice[], base: string): string {
  return firstFree(base, (name) => !devices.some(({ shortName }) => shortName === name));
}

export function firstFree(base: string, isFree: (name: string) => boolean): string {
  let name = base;
  for (let count = 2; !isFree(name); count++) {
    const suffix = /\d$/.test(base) ? `_${count}` : `${count}`;
    name = base.slice(0, maxNameLength - suffix.length) + suffix;
  }
  return name;
}

/** For a copy: `probe` gives `probe2`, and `probe2` gives `probe3`. */
export function nextFree(original: string, isFree: (name: string) => boolean): string {
  const [, base = original, number = "1"] = /^(.*?)([1-9]\d{0,8})?$/.exec(original) ?? [];
  for (let count = Number(number) + 1; ; count++) {
    const name = base.slice(0, maxNameLength - `${count}`.length) + count;
    if (isFree(name)) return name;
  }
}
