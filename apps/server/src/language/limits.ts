import { totalmem } from "node:os";
import { maxProjectBytes } from "../project/limits.ts";

export const languageLimits = {
  /** Of clangd, for all tabs and projects together. */
  processes: 4,
  /** Of each. */
  memoryBytes: 2 * 2 ** 30,
  /** That one tab may send. */
  textBytes: maxProjectBytes,
  /** That one clangd keeps parsed. */
  parsedFiles: 3,
  /** For one project. */
  sockets: 32,
  questionsPerSecond: 50,
  answerMillis: 60_000,
  idleMillis: 5 * 60_000,
  /** After a failure. It doubles with each that follows, up to `longestRetryMillis`. */
  firstRetryMillis: 1000,
  longestRetryMillis: 60_000,
};
export type LanguageLimits = typeof languageLimits;

const labMemoryBytes = 512 << 20;
/** A container's limit if it has one. Without, Node.js gives 0, nothing or a huge number. */
const machineBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Each tenant has at most one of the processes, and all of them at most half of the memory. */
export const labLanguageLimits: LanguageLimits = {
  ...languageLimits,
  processes: Math.max(2, Math.floor(machineBytes / 2 / labMemoryBytes)),
  memoryBytes: labMemoryBytes,
  textBytes: 4 << 20,
  parsedFiles: 2,
  sockets: 4,
  answerMillis: 30_000,
};
