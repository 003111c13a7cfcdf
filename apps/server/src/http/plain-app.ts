import fastifyWebsocket from "@fastify/websocket";
import Fastify, { type FastifyInstance, type FastifyServerOptions } from "fastify";
import { addFailureHandlers } from "./failures.ts";

const maxSocketMessageBytes = 4 << 20;

/** With WebSockets, our log and our refusals, and as yet no guard or route. */
export async function plainApp(options: FastifyServerOptions = {}): Promise<FastifyInstance> {
  const app = Fastify({
    logger: { level: "error", stream: { write: (line) => console.error(JSON.parse(line).msg) } },
    routerOptions: { maxParamLength: 1024 },
    ...options,
  });
  await app.register(fastifyWebsocket, { options: { maxPayload: maxSocketMessageBytes } });
  addFailureHandlers(app);
  return app;
}
