// The two things that a hub keeps of a rollout, and the checks on reading them back.

import type { Plan } from "@ambience/manifest-model";
import { z } from "zod";
import type { Preview } from "../change-types.ts";
import type { Journal, Rollout } from "../rollout-types.ts";

const FORMAT = 1;

const format = z.literal(FORMAT);
const wave = z.int().nonnegative();

const journal: z.ZodType<Journal> = z.object({
  format,
  id: z.string(),
  state: z.enum(["rolling-out", "rolling-back", "finished", "rolled-back"]),
  wave,
  startedAtMicros: z.number(),
  ailing: z.array(z.object({ node: z.string(), group: z.string() })).optional(),
  failure: z
    .object({
      kind: z.enum(["refused", "timeout", "crashed", "cancelled"]),
      node: z.string().optional(),
      reason: z.string(),
      source: z.object({ file: z.string(), line: z.number() }).optional(),
    })
    .optional(),
  failedInWave: wave.optional(),
  stranded: z.array(z.string()),
});

/** Only the outline of a plan or a preview is checked, as the hub wrote them itself. */
const withLists = <T>(...keys: (keyof T & string)[]) =>
  z.custom<T>((value) => keys.every((key) => Array.isArray(Object(value)[key])));

const target = z.object({
  plan: withLists<Plan>("networks", "nodes", "groups", "instances", "bindings", "services"),
  identity: z.string(),
  sha256: z.string(),
});

const moves = z.array(
  z.object({
    node: z.string(),
    before: target.optional(),
    after: target.optional(),
    starts: z.array(z.string()),
  }),
);

const rollout: z.ZodType<Rollout> = z.object({
  format,
  waves: z.array(z.object({ stage: z.enum(["start", "switch", "stop"]), moves })),
  bystanders: moves,
  preview: withLists<Preview>("nodes", "notices", "waves"),
});

/** No two runs on one fleet may share an `id`. `nowMicros` is on the fleet's clock. */
export function newJournal(id: string, nowMicros: number): Journal {
  return {
    format: FORMAT,
    id,
    state: "rolling-out",
    wave: 0,
    startedAtMicros: nowMicros,
    stranded: [],
  };
}

/** Of parsed JSON. These two throw an error for people. */
export const readJournal = (value: unknown) => read(journal, value, "The rollout's journal");
export const readRollout = (value: unknown) => read(rollout, value, "The rollout");

function read<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const found = z.object({ format: z.int() }).safeParse(value).data?.format ?? FORMAT;
  if (found > FORMAT) {
    throw new Error(`${what} has format ${found}, and this Ambience reads ${FORMAT}. Update it.`);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const where = parsed.error.issues[0]?.path.join(".");
  throw new Error(`${what} is damaged${where ? ` at ${where}` : ""}.`);
}

export const isOver = ({ state }: Journal) => state === "finished" || state === "rolled-back";
