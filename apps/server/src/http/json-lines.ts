import { PassThrough } from "node:stream";
import type { FastifyReply } from "fastify";

/** Answers with the events of `work`, one a line. If it throws at once, that is a plain refusal. */
export function sendJsonLines<Event>(
  reply: FastifyReply,
  work: (onEvent: (event: Event) => void, hangUp: AbortSignal) => Promise<unknown>,
): FastifyReply {
  const hangUp = new AbortController();
  reply.raw.on("close", () => hangUp.abort(new Error("The build was cancelled.")));
  const lines = new PassThrough();
  const onEvent = (event: Event) => lines.write(`${JSON.stringify(event)}\n`);
  void work(onEvent, hangUp.signal).then(() => lines.end());
  // The header asks a proxy such as nginx to pass each line on as it comes.
  return reply.type("application/x-ndjson").header("x-accel-buffering", "no").send(lines);
}
