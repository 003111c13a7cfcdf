// docs/limits.md has these as a table.

const MIB = 1 << 20;

export interface JobLimits {
  timeMs: number;
  outputBytes: number;
  memoryBytes: number;
  /** Of each file that a job writes. The container runner does not keep to it. */
  fileBytes: number;
}

export interface BuildLimits extends JobLimits {
  /** Of the processor, for one step on a project's code. A busy machine uses up none of it. */
  stepSeconds: number;
  /** Of a build's services, each with the headers that it includes. */
  sourceBytes: number;
  /** Of one linked kernel or group, with its line tables. */
  programBytes: number;
  /** Of all those of a build. */
  linkedBytes: number;
  cacheBytes: number;
}

export const defaultLimits: BuildLimits = {
  timeMs: 120_000,
  outputBytes: 256 * 1024,
  memoryBytes: 2048 * MIB,
  fileBytes: 256 * MIB,
  stepSeconds: 120,
  sourceBytes: Infinity,
  programBytes: Infinity,
  linkedBytes: Infinity,
  cacheBytes: Infinity,
};

/** For strangers' code, on a machine that they share. */
export const labLimits: BuildLimits = {
  timeMs: 60_000,
  outputBytes: 64 * 1024,
  memoryBytes: 512 * MIB,
  fileBytes: 32 * MIB,
  stepSeconds: 10,
  sourceBytes: 4 * MIB,
  programBytes: 4 * MIB,
  linkedBytes: 64 * MIB,
  cacheBytes: 2048 * MIB,
};

export const mebibytes = (bytes: number) => `${bytes / MIB} MiB`;
