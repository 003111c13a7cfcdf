import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../refusal.ts";

const type = "application/octet-stream";

/** Lets the routes of `app` take a file as their body. */
export function acceptBytes(app: FastifyInstance, bodyLimit: number): void {
  app.addContentTypeParser(type, { parseAs: "buffer", bodyLimit }, (_request, body, done) =>
    done(null, body),
  );
}

export function bytesOf({ body }: FastifyRequest): Buffer {
  if (Buffer.isBuffer(body)) return body;
  throw new Refusal(415, `Send the file as ${type}.`);
}

/** `fileName` must need no escaping. */
export function sendDownload(
  reply: FastifyReply,
  fileName: string,
  bytes: Uint8Array,
): FastifyReply {
  reply.header("content-disposition", `attachment; filename="${fileName}"`);
  return reply.type(type).send(Buffer.from(bytes));
}
