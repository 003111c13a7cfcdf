// Remembers each check of clang-tidy that passed, for as long as the files that it read are the same.

import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "@ambience/toolchain";
import { root } from "../task.ts";

const tidyCache = join(root, "node_modules", ".cache", "clang-tidy");

const recordOf = (command: string[]) => join(tidyCache, `${shortHash(command)}.json`);
const hashOf = (inputs: string[]) => shortHash(inputs.map((path) => readFileSync(path, "utf8")));

/** The files that the command read, if it passed and none has changed or gone since. */
export function inputsIfPassed(command: string[]): string[] | undefined {
  try {
    const { inputs, hash } = JSON.parse(readFileSync(recordOf(command), "utf8"));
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
  writeFileSync(recordOf(command), JSON.stringify({ inputs, hash }));
}
