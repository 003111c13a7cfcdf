// Reads parsed YAML of any shape, where what is not as expected counts as absent.

import { marker, type Path } from "./cursor.ts";

export function at(data: unknown, ...path: Path): unknown {
  return path.reduce((value, key) => {
    if (value instanceof Map) return value.get(key);
    return Array.isArray(value) && typeof key === "number" ? value[key] : undefined;
  }, data);
}

export function textAt(data: unknown, ...path: Path): string {
  const value = at(data, ...path);
  return typeof value === "string" ? value : "";
}

/** A map's keys, or the names in a list. */
export function namesAt(data: unknown, ...path: Path): string[] {
  const value = at(data, ...path);
  const names = value instanceof Map ? [...value.keys()] : Array.isArray(value) ? value : [];
  return names.filter((name) => typeof name === "string" && !name.includes(marker));
}
