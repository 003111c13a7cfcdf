import { TokenError } from "@ambience/caplets";
import type { Failure } from "@ambience/studio-api";
import type { FastifyError, FastifyInstance } from "fastify";
import { prettifyError, ZodError } from "zod";
import { Refusal } from "../refusal.ts";

const shownIssues = 5;

const diskFaults: Record<string, string> = {
  EACCES: "The project's folder may not be written. Check its permissions.",
  EPERM: "The project's folder may not be written. Check its permissions.",
  EROFS: "The project is on a read-only disk.",
  ENOSPC: "The disk is full.",
  EDQUOT: "The disk quota is used up.",
  ENOTDIR: "A file is in the way of that folder.",
  EEXIST: "A file is in the way of that folder.",
};

/** Answers every refusal with a `Failure`, and keeps the text of our own faults for the log. */
export function addFailureHandlers(app: FastifyInstance): void {
  app.setErrorHandler((error: FastifyError, request, reply) => {
    const fail = (status: number, message: string) =>
      reply.code(status).send({ message } satisfies Failure);
    if (error instanceof ZodError) {
      return fail(400, prettifyError({ issues: error.issues.slice(0, shownIssues) }));
    }
    if (error instanceof TokenError) {
      return fail(400, [error.message, error.hint].filter(Boolean).join(": "));
    }
    if (error instanceof Refusal) reply.headers(error.headers);
    if (error.statusCode !== undefined && error.statusCode < 500) {
      return fail(error.statusCode, error.message);
    }
    // A client that hung up, as one does to cancel a build, is no fault of ours.
    if (!reply.raw.destroyed) {
      request.log.error(`${request.method} ${request.url}: ${error.message}`);
    }
    return fail(500, diskFaults[error.code] ?? "The server failed. Its terminal says why.");
  });
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ message: "There is nothing at this address." } satisfies Failure),
  );
}
