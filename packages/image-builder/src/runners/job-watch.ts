import type { Readable } from "node:stream";
import type { Job, JobResult } from "./runner.ts";

export interface JobLimits {
  timeMs: number;
  outputBytes: number;
  memoryBytes: number;
}

export const defaultLimits: JobLimits = {
  timeMs: 120_000,
  outputBytes: 256 * 1024,
  memoryBytes: 2 * 1024 ** 3,
};

/** How a job's steps ended, as far as its runner can tell. */
export type Ending = "succeeded" | "failed" | "killed";

export interface JobWatch {
  /** Aborts when the job must end now: it was cancelled, or its time is up. */
  stop: AbortSignal;
  /** Adds a stream to the job's output. */
  collect(stream: Readable): void;
}

/** What all runners share: the check of a job's programs, its limits, and its cancellation. */
export async function watchJob(
  job: Job,
  limits: JobLimits,
  runSteps: (watch: JobWatch) => Promise<Ending>,
): Promise<JobResult> {
  job.signal?.throwIfAborted();
  for (const [program] of job.steps) {
    if (!/^\w[\w.+-]*$/.test(program)) throw new Error(`"${program}" is not a program's bare name`);
  }

  const chunks: Buffer[] = [];
  let printed = 0;
  const collect = (stream: Readable) =>
    stream.on("data", (chunk: Buffer) => {
      if (printed < limits.outputBytes)
        chunks.push(chunk.subarray(0, limits.outputBytes - printed));
      printed += chunk.length;
    });

  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const timer = setTimeout(stop, limits.timeMs);
  job.signal?.addEventListener("abort", stop);
  const ending = await runSteps({ stop: stopper.signal, collect }).finally(() => {
    clearTimeout(timer);
    job.signal?.removeEventListener("abort", stop);
  });
  job.signal?.throwIfAborted();

  const cut = printed > limits.outputBytes ? "\n[the rest of the output is left out]\n" : "";
  const output = Buffer.concat(chunks).toString() + cut;
  if (stopper.signal.aborted) return { ok: false, output, stopped: "timeout" };
  if (ending === "killed") return { ok: false, output, stopped: "killed" };
  return { ok: ending === "succeeded", output };
}
