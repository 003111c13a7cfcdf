// Remembers each check of clang-tidy that passed, for as long as the files that it read are the same.
// Paths are from the repository's root, so that a fresh clone knows what another has checked.

import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { cacheDirectory, shortHash } from "@ambience/toolchain";
import { root } from "../task.ts";

const tidyCache = join(cacheDirectory(), "clang-tidy");

function recordOf(command: string[]): string {
  return join(tidyCache, `${shortHash(command.map((word) => word.replace(root, "")))}.json`);
}

const hashOf = (inputs: string[]) => shortHash(inputs.map((path) => readFileSync(path, "utf8")));

/** The files that the command read, if it passed and none has changed or gone since. */
export function inputsIfPassed(command: string[]): string[] | undefined {
  try {
    const { paths, hash } = JSON.parse(readFileSync(recordOf(command), "utf8"));
    const inputs = paths.map((path: string) => resolve(root, path));
    return hashOf(inputs) === hash ? inputs : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing is recorded if a file was written after `startedAt`, and so perhaps after it was read. */
export function recordPass(command: string[], inputs: string[], startedAt: number): void {
  const hash = hashOf(inputs);
  if (inputs.some((path) => Math.floor(statSync(path).mtimeMs) > startedAt)) return;
  mkdirSync(tidyCache, { recursive: true });
  const paths = inputs.map((path) => (path.startsWith(root) ? relative(root, path) : path));
  writeFileSync(recordOf(command), JSON.stringify({ paths, hash }));
}
