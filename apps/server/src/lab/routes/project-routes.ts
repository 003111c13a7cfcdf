import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { projectOf } from "../gate/access.ts";
import { askerOf, forAnyone, pathOf } from "../gate/gate.ts";
import type { Lab } from "../lab.ts";

/** Hands each request for one of the studio's own routes to the app that its asker may have. */
export function projectRoutes(app: FastifyInstance, lab: Lab): void {
  async function handOver(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const reached = projectOf(lab, request);
    if (pathOf(request) === "/api/export") lab.rates.copy(askerOf(request));
    const { raw } = request;
    const inner = await lab.apps.use(reached, request.ws ? raw.socket : reply.raw);
    reply.hijack();
    raw.url = raw.url?.replace(/^\/[^/]+\/[^/]+/, "");
    if (request.ws) {
      reply.raw.detachSocket(raw.socket);
      inner.server.emit("upgrade", raw, raw.socket, Buffer.alloc(0));
    } else {
      inner.routing(raw, reply.raw);
    }
  }

  // In a hook, so that the body is still unread. The handler is never reached.
  app.all("/projects/:project/api/*", { ...forAnyone, onRequest: handOver }, () => {});
}
