import type { FieldState } from "@ambience/studio-api";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { sendDownload } from "../http/bytes.ts";
import { sendOrHangUp } from "../http/sockets.ts";
import type { Hubs } from "../hub/hubs.ts";
import { HubClient, readField, readImage, readRelease, watchField } from "../hub/index.ts";
import type { ProjectFolder } from "../project/index.ts";

const ofRelease = z.object({ number: z.coerce.number().int(), name: z.string().default("") });

/** Reads what the project's hub keeps, and passes the rest on to it. */
export async function fieldRoutes(
  app: FastifyInstance,
  { folder, hubs }: { folder: ProjectFolder; hubs: Hubs },
): Promise<void> {
  const { root } = folder;

  function withFailure(state: FieldState): FieldState {
    const failure = state.hub ? undefined : hubs.failureOf(root);
    return failure ? { ...state, problems: [...new Set([...state.problems, failure])] } : state;
  }

  app.get("/api/field", async () => withFailure(await readField(root)));

  app.get("/api/field/changes", { websocket: true }, async (socket) => {
    const closed = new AbortController();
    socket.on("close", () => closed.abort());
    for await (const state of watchField(root, closed.signal)) {
      sendOrHangUp(socket, withFailure(state));
    }
  });

  app.get("/api/field/releases/:number", ({ params }) =>
    readRelease(root, ofRelease.parse(params).number),
  );

  app.get("/api/field/releases/:number/images/:name", async ({ params }, reply) => {
    const { number, name } = ofRelease.parse(params);
    return sendDownload(reply, `release-${number}-${name}`, await readImage(root, number, name));
  });

  app.get("/api/field/logs", async (request, reply) => {
    const hub = await HubClient.find(root);
    return hub ? relay(hub, request, reply) : [];
  });

  app.route({
    method: ["POST", "DELETE"],
    url: "/api/field/*",
    handler: async (request, reply) => relay(await hubs.reach(folder), request, reply),
  });
}

async function relay(hub: HubClient, { method, url, body }: FastifyRequest, reply: FastifyReply) {
  const hangUp = new AbortController();
  reply.raw.on("close", () => hangUp.abort());
  const answer = await hub.open(method, url, body, hangUp.signal);
  return reply.type(answer.headers["content-type"] ?? "application/json").send(answer);
}
