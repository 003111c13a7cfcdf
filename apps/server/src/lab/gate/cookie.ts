import { parse, serialize } from "cookie";
import type { FastifyReply, FastifyRequest } from "fastify";

const name = "ambience-lab";
/** The longest that browsers keep one. The server ends a session that is not used much sooner. */
const keptSeconds = 400 * 86_400;

export function sessionOf({ headers }: FastifyRequest): string | undefined {
  return parse(headers.cookie ?? "")[name];
}

/** Undefined clears it. */
export function setSession(reply: FastifyReply, session: string | undefined): void {
  const { protocol, headers } = reply.request;
  const cookie = serialize(name, session ?? "", {
    path: "/",
    httpOnly: true,
    // Not strict, so that a link in a message opens signed in. No GET changes anything.
    sameSite: "lax",
    secure: protocol === "https" || headers.origin?.startsWith("https:"),
    maxAge: session === undefined ? 0 : keptSeconds,
  });
  reply.header("set-cookie", cookie);
}
