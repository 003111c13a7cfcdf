import { constants } from "node:os";
import { type Readable, Transform, type Writable } from "node:stream";
import { killGroup } from "../runners/processes.ts";
import { BUNDLE_FILE, bundledFolder } from "./bundle.ts";
import { openSandbox } from "./open-sandbox.ts";

/** All but `memoryBytes` may be `Infinity`. */
export interface ProgramLimits {
  /** By the clock, from its start. A program with no such limit runs at low priority. */
  timeMs: number;
  /** Of all its threads together. */
  cpuSeconds: number;
  /** What it can write to. Address space that wasm only reserves is free. */
  memoryBytes: number;
  /** All that it ever writes to its output. */
  outputBytes: number;
}

const programLimits: ProgramLimits = {
  timeMs: 60_000,
  cpuSeconds: Infinity,
  memoryBytes: 512 << 20,
  outputBytes: 16 << 20,
};

export interface ProgramEnding {
  /** `finished` is status 0, and `stopped` is by `stop` or the signal. The last three are limits. */
  reason: "finished" | "failed" | "stopped" | "time" | "memory" | "output";
  /** The end of its error stream, for a log. */
  errors: string;
}

export interface SandboxedProgram {
  input: Writable;
  /** Must be read, or the program waits. */
  output: Readable;
  /** Resolves once it is gone, and never rejects. */
  ended: Promise<ProgramEnding>;
  stop(): void;
}

export interface ProgramOptions {
  limits?: Partial<ProgramLimits>;
  signal?: AbortSignal | undefined;
}

const KEPT_CHARACTERS = 8000;
const OUT_OF_TIME_STATUS = 128 + constants.signals.SIGXCPU;
/** V8's 512 MiB for code, and the threads' stacks, count as memory although little is used. */
const RESERVED_BYTES = 540 << 20;
const outOfMemory = /out of memory|allocation failed|could not allocate|bad_alloc/i;

/**
 * Runs a TypeScript program of this repository under the toolchain's Node.js. It has its standard
 * streams and its own bundle, and can read no other file of ours.
 */
export async function startSandboxed(
  programUrl: URL | string,
  { signal, ...options }: ProgramOptions = {},
): Promise<SandboxedProgram> {
  const limits = { ...programLimits, ...options.limits };
  const [sandbox, folder] = await Promise.all([openSandbox(), bundledFolder(programUrl)]);
  signal?.throwIfAborted();
  const heap = `--max-old-space-size=${Math.ceil(limits.memoryBytes / 2 ** 20)}`;
  const child = sandbox.spawn(["node", heap, "--v8-pool-size=1", `/program/${BUNDLE_FILE}`], {
    reads: [[folder, "/program"]],
    limits: { ...limits, memoryBytes: limits.memoryBytes + RESERVED_BYTES, fileBytes: 0 },
    isBackground: limits.timeMs === Infinity,
  });

  let verdict: ProgramEnding["reason"] | undefined;
  const end = (reason: ProgramEnding["reason"]) => {
    if (verdict) return;
    verdict = reason;
    killGroup(child);
    // Output that nobody reads would keep it from closing.
    child.stdout.unpipe().resume();
    output.end();
  };
  const stop = () => end("stopped");
  signal?.addEventListener("abort", stop);
  const timer = Number.isFinite(limits.timeMs) ? setTimeout(end, limits.timeMs, "time") : undefined;

  let written = 0;
  const output = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      written += chunk.length;
      if (written <= limits.outputBytes) return done(null, chunk);
      end("output");
      done();
    },
  });
  child.stdout.pipe(output);
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors = (errors + chunk).slice(-KEPT_CHARACTERS);
  });
  // A write fails only if the program has ended, which `ended` reports.
  child.stdin.on("error", () => {});

  const ended = new Promise<ProgramEnding>((resolve) => {
    child.on("error", ({ message }) => {
      errors = message;
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      verdict ??= reasonFor(status, errors);
      resolve({ reason: verdict, errors });
    });
  });
  return { input: child.stdin, output, ended, stop };
}

function reasonFor(status: number | null, errors: string) {
  if (status === 0) return "finished";
  if (status === OUT_OF_TIME_STATUS) return "time";
  return outOfMemory.test(errors) ? "memory" : "failed";
}
