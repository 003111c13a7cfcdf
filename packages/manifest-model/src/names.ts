import { hashName } from "@ambience/lidl-lang";

/** Names end up in file names, which most file systems cut at 255 bytes. */
export const maxNameLength = 128;

export const namePattern = /^[A-Za-z][A-Za-z0-9_-]*$/;

export function isValidName(name: string): boolean {
  return name.length <= maxNameLength && namePattern.test(name);
}

export const nameRule = `a name starts with a letter, and has up to ${maxNameLength} ASCII letters, digits, '_' and '-'`;

/** The 32-bit identifier that stands for a name on the wire. Never 0, which means "nobody". */
export function idOf(name: string): number {
  return hashName(name) || 1;
}

/** Name order is by code unit, so that a plan is the same in every locale. */
export function compareNames(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function namesOf(items: readonly { name: string }[]): string[] {
  return items.map(({ name }) => name);
}

export function inNameOrder<T extends { name: string }>(items: Iterable<T>): T[] {
  return [...items].sort((a, b) => compareNames(a.name, b.name));
}

const indexes = new WeakMap<object, Map<string, unknown>>();

/** For the lists of a manifest or a plan, which are long, are searched often, and never change. */
export function findNamed<T extends { name: string }>(items: readonly T[], name: string) {
  const index = indexes.get(items) ?? new Map(items.map((item) => [item.name, item]));
  indexes.set(items, index);
  return index.get(name) as T | undefined;
}

/** For names that the planner has checked. */
export function named<T extends { name: string }>(items: readonly T[], name: string): T {
  const found = findNamed(items, name);
  if (!found) throw new Error(`The plan has nothing named ${name}.`);
  return found;
}
