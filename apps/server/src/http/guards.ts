import type { IncomingHttpHeaders } from "node:http";
import type { FastifyInstance } from "fastify";
import { Refusal } from "../refusal.ts";

/** Any port, so that a tunnel works. Any other name may be a page that rebound its DNS to us. */
const loopbackHost = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const contentSecurityPolicy = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // Monaco and React Flow position with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "worker-src 'self' blob:",
  // The tab's node dials its neighbours, at whatever addresses the manifest gives them.
  "connect-src 'self' ws:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

/** Why a request may not enter, if it may not. */
export function objectionTo({ host = "", origin }: IncomingHttpHeaders): string | undefined {
  if (!loopbackHost.test(host)) return "The studio answers only at localhost or 127.0.0.1.";
  const isOwnPage = origin === undefined || origin === `http://${host.toLowerCase()}`;
  return isOwnPage ? undefined : "The studio answers only its own page.";
}

/** Keeps other web pages away from every route, WebSockets included. */
export function addGuards(app: FastifyInstance, objectionOf = objectionTo): void {
  app.addHook("onRequest", async (request, reply) => {
    reply.headers({
      "content-security-policy": contentSecurityPolicy,
      "cross-origin-resource-policy": "same-origin",
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
      "cache-control": "no-store",
    });
    const objection = objectionOf(request.headers);
    if (objection) throw new Refusal(403, objection);
  });
}
