// An HTTP server that no client can tie up.

import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { Socket } from "node:net";
import { finished } from "node:stream";
import type { ExportLimits } from "./limits.ts";
import { RateLimiter } from "./rate-limiter.ts";

export interface Reply {
  status: number;
  /** Text is JSON. Bytes need a `Content-Type` among the headers. */
  body: string | Uint8Array;
  headers?: Record<string, string>;
}

/** Thrown to answer with an error. */
export class Failure extends Error {
  readonly reply: Reply;

  constructor(
    status: number,
    body: { error: string; message: string; field?: string; reason?: string },
    headers?: Reply["headers"],
  ) {
    super(body.message);
    this.reply = { status, body: JSON.stringify(body), headers };
  }
}

type HttpLimits = Omit<ExportLimits, "bodyBytes" | "usualDeadlineMicros">;

interface HttpOptions {
  host: string;
  port: number;
  tls?: { cert: string; key: string };
  limits: HttpLimits;
  answer(request: IncomingMessage): Promise<Reply>;
}

export async function listenForHttp({ host, port, tls, limits, answer }: HttpOptions) {
  const rates = new RateLimiter(limits.requestsPerSecond, limits.burst);
  const answerInTurn = async (request: IncomingMessage) => {
    const waitMillis = rates.admit(request.socket.remoteAddress ?? "");
    if (waitMillis === 0) return answer(request);
    const message = `One address may send ${limits.requestsPerSecond} requests a second, and ${limits.burst} at once.`;
    const headers = { "Retry-After": String(Math.ceil(waitMillis / 1000)) };
    throw new Failure(429, { error: "too_many_requests", message }, headers);
  };
  const options = {
    maxHeaderSize: limits.headerBytes,
    headersTimeout: limits.arrivalMillis,
    requestTimeout: limits.arrivalMillis,
    keepAliveTimeout: limits.idleMillis,
    connectionsCheckingInterval: limits.arrivalMillis / 10,
  };
  const server: Server = tls
    ? createSecureServer({ ...options, ...tls, handshakeTimeout: limits.arrivalMillis })
    : createServer(options);
  // For a client that never reads its reply. One that waits for its call is as silent.
  server.timeout = limits.longestDeadlineMicros / 1000 + limits.arrivalMillis;
  limitConnections(server, limits);
  server.on("request", async (request, response) =>
    send(request, response, await answerInTurn(request).catch(replyTo)),
  );
  await once(server.listen(port, host), "listening");
  // From here on an error is one connection that could not be accepted.
  return server.on("error", () => {});
}

function limitConnections(server: Server, limits: HttpLimits): void {
  server.maxConnections = limits.connections;
  const open = new Map<string, number>();
  server.on("connection", (socket: Socket) => {
    const client = socket.remoteAddress ?? "";
    const count = (change: number) => {
      const total = (open.get(client) ?? 0) + change;
      if (total === 0) open.delete(client);
      else open.set(client, total);
      return total;
    };
    socket.on("close", () => count(-1));
    if (count(1) > limits.connectionsPerClient) socket.destroy();
  });
}

function replyTo(error: unknown): Reply {
  if (error instanceof Failure) return error.reply;
  return new Failure(500, { error: "failed", message: "The export itself failed." }).reply;
}

function send(request: IncomingMessage, response: ServerResponse, reply: Reply): void {
  const body = typeof reply.body === "string" ? `${reply.body}\n` : reply.body;
  response.writeHead(reply.status, {
    "Content-Type": "application/json",
    "Content-Length": Buffer.byteLength(body),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    ...reply.headers,
  });
  if (request.complete) return void response.end(body);
  // Closing on a client that is still sending would reset the connection, and lose it the reply.
  response.write(body);
  finished(request.resume(), () => response.end());
}

export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () => {
      const message = `A request's body may have at most ${maxBytes} bytes.`;
      reject(new Failure(413, { error: "too_large", message }));
    };
    if (Number(request.headers["content-length"]) > maxBytes) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", function keep(chunk: Buffer) {
      size += chunk.length;
      if (size <= maxBytes) return void chunks.push(chunk);
      request.off("data", keep);
      chunks.length = 0;
      refuse();
    });
    finished(request, (error) => (error ? reject(error) : resolve(Buffer.concat(chunks))));
  });
}
