import { isValidName } from "@ambience/manifest-model";

/** Hands out names that differ from each other. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();
  readonly #fold: (name: string) => string;

  /** `fold` makes names alike that must not both be used. */
  constructor(taken: Iterable<string> = [], fold = (name: string) => name) {
    this.#fold = fold;
    for (const name of taken) this.#taken.add(fold(name));
  }

  has(name: string): boolean {
    return this.#taken.has(this.#fold(name));
  }

  /** `wanted`, or else `wanted_2` and so on. */
  take(wanted: string): string {
    let name = wanted;
    let count = this.#counts.get(wanted) ?? 1;
    while (this.has(name)) name = `${wanted.slice(0, 120)}_${++count}`;
    this.#counts.set(wanted, count);
    this.#taken.add(this.#fold(name));
    return name;
  }
}

/** For files, as some file systems ignore case. */
export const fileNames = (taken?: Iterable<string>) =>
  new Names(taken, (name) => name.toLowerCase());

/** The nearest name that a project accepts. */
export function validName(text: string): string {
  if (isValidName(text)) return text;
  const plain = text.replace(/[^\w-]/g, "_").slice(0, 120);
  return /^[A-Za-z]/.test(plain) ? plain : `x${plain}`;
}

/** The same, for C++, lidl and Python. */
export const identifierFor = (text: string) => validName(text).replaceAll("-", "_");

export const lastSegment = (qualified: string) => qualified.replace(/.*::/s, "");
