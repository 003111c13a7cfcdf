// What a lab and its workers keep in Redis. docs/internals/server.md describes it.

import { z } from "zod";

const FORMAT = 1;

export const PREFIX = "ambience";
/** Only machines that agree on this share jobs. It names their BullMQ queue. */
export const dialectOf = (toolchain: string) => `${FORMAT}-${toolchain}`;

export const keys = {
  members: `${PREFIX}:members`,
  member: (id: string) => `${PREFIX}:member:${id}`,
  /** An entry of the lab's cache, which is named by the hash of all that went into it. */
  entry: (name: string) => `${PREFIX}:entry:${name}`,
  /** A job's own files. The lab deletes them to cancel it. */
  input: (job: string) => `${PREFIX}:input:${job}`,
  output: (job: string) => `${PREFIX}:output:${job}`,
};

/** Of everything in Redis, so that a machine that is killed leaves nothing for long. */
export const KEPT_MS = 5 * 60_000;
export const BEAT_MS = 500;
/** A machine that is silent for this long is gone. */
export const SILENCE_MS = 5000;

export const member = z.object({
  role: z.enum(["lab", "worker"]),
  dialect: z.string(),
  slots: z.int().nonnegative(),
});
export type Member = z.infer<typeof member>;

const amount = z.int().positive();

export const order = z.object({
  reads: z.array(z.string().regex(/^[0-9a-f]{32}$/)),
  steps: z.array(z.tuple([z.string()], z.string())),
  stepSeconds: amount.optional(),
  limits: z.object({ timeMs: amount, outputBytes: amount, memoryBytes: amount, fileBytes: amount }),
});

export const answer = z.object({
  ok: z.boolean(),
  output: z.string(),
  stopped: z.enum(["timeout", "file-size", "killed"]).optional(),
});
