import fastifyWebsocket from "@fastify/websocket";
import Fastify, { type FastifyInstance, type FastifyServerOptions } from "fastify";
import { addFailureHandlers } from "./failures.ts";

interface PlainOptions extends FastifyServerOptions {
  /** Of one WebSocket message. */
  maxMessageBytes?: number;
}

/** With WebSockets, our log and our refusals, and as yet no guard or route. */
export async function plainApp({
  maxMessageBytes = 4 << 20,
  ...options
}: PlainOptions = {}): Promise<FastifyInstance> {
  const app = Fastify({
    logger: { level: "error", stream: { write: (line) => console.error(JSON.parse(line).msg) } },
    routerOptions: { maxParamLength: 1024 },
    ...options,
  });
  await app.register(fastifyWebsocket, { options: { maxPayload: maxMessageBytes } });
  addFailureHandlers(app);
  return app;
}
