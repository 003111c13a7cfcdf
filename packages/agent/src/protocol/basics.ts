import { createHash } from "node:crypto";
import { z } from "zod";

export const PROTOCOL_VERSION = 1;

/** The agent asks and the hub answers. All but `enrol` need `Authorization: Bearer CREDENTIAL`. */
export const routes = {
  /** POST an `EnrolRequest`, for an `Enrolled`. */
  enrol: "/agent/enrol",
  /** POST a `Poll`, for a `PollAnswer`. */
  poll: "/agent/poll",
  /** POST a `Report`, for any status of success. */
  report: "/agent/report",
  /** GET, with a hash after it, for the bytes of a `Content` that this agent's order names. */
  contents: "/agent/contents/",
} as const;

export const limits = {
  /** Of any JSON body, in either direction. */
  messageBytes: 4 << 20,
  /** Of an image, a plan or a board's package. */
  contentBytes: 256 << 20,
  /** Of one agent, and likewise of its boards. */
  nodes: 64,
  /** Of a relayed call's arguments, and of its result. */
  valueCharacters: 64 << 10,
  /** In one answer to a poll, and their answers in one report. */
  requests: 8,
  /** In one report. */
  logLines: 200,
  /** Of a log line, a reason or an error. */
  textCharacters: 500,
  /** The latest of each node. */
  crashes: 4,
  /** The longest that a hub holds a poll. */
  holdMillis: 20_000,
  /** The longest that an agent leaves between reports. */
  reportMillis: 5000,
  /** Between questions to a board that sleeps and is well. Each keeps its radio on for a while. */
  sleeperProbeMillis: 300_000,
} as const;

export const version = z.literal(PROTOCOL_VERSION);
export const count = z.int().nonnegative();
export const text = z.string().max(limits.textCharacters);
/** A device's or a group's may have a dot. */
export const label = z.string().max(300);
/** It is safe as a file's name. */
export const nodeName = z.string().regex(/^[A-Za-z][\w-]{0,127}$/);
export const hex = (bytes: number) => z.string().regex(new RegExp(`^[0-9a-f]{${2 * bytes}}$`));
export const agentId = z.string().regex(/^[\w-]{1,64}$/);

/** Bytes that are fetched by their hash. */
export const content = z.object({ sha256: hex(32), bytes: count.max(limits.contentBytes) });
export type Content = z.infer<typeof content>;

/** The body of any status of failure. 401 and 403 say that the hub does not know the agent. */
export const failure = z.object({ error: z.string() });

export function sha256Of(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function contentOf(bytes: Uint8Array): Content {
  return { sha256: sha256Of(bytes), bytes: bytes.length };
}

/** Cuts a text down to what a report may hold. */
export function clipped(long: string): string {
  const most = limits.textCharacters;
  return long.length > most ? `${long.slice(0, most - 1)}…` : long;
}

/** What was received cannot be taken. */
export class ProtocolError extends Error {}

/** Throws a `ProtocolError` that begins with `what`, such as "The order". */
function readMessage<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const found = z.object({ version: count }).safeParse(value).data?.version;
  if (found !== undefined && found > PROTOCOL_VERSION) {
    throw new ProtocolError(
      `${what} has version ${found}, and this Ambience reads version ${PROTOCOL_VERSION}. Update it.`,
    );
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const where = issue?.path.length ? ` at ${issue.path.join(".")}` : "";
  throw new ProtocolError(`${what} is malformed${where}: ${issue?.message}.`);
}

/** As `readMessage`, from JSON. */
export function parseMessage<T>(schema: z.ZodType<T>, json: string, what: string): T {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new ProtocolError(`${what} is damaged or cut short.`);
  }
  return readMessage(schema, value, what);
}
