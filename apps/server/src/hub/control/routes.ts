// The routes of packages/studio-api/src/field.ts that need a running hub.

import { Readable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";
import {
  enrolmentRequest,
  fieldCall,
  moreNodes,
  type PreviewEvent,
  previewRequest,
  rolloutRequest,
} from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import { sendJsonLines } from "../../http/json-lines.ts";
import { callField } from "../calls.ts";
import type { Hub } from "../hub.ts";

/** Between two states in a stream. Some of a state follows from the time alone. */
const leastMillis = 100;
const mostMillis = 5000;

type ForAgent = { Params: { id: string } };

export async function hubRoutes(app: FastifyInstance, { hub }: { hub: Hub }): Promise<void> {
  app.get("/api/field", () => hub.state);

  app.get("/api/field/changes", (_request, reply) =>
    reply.type("application/x-ndjson").send(Readable.from(states(hub), { objectMode: false })),
  );

  app.post("/api/field/enrolments", ({ body }) => hub.invite(enrolmentRequest.parse(body)));

  app.post<ForAgent>("/api/field/agents/:id/nodes", async ({ params, body }) => {
    await hub.giveNodes(params.id, moreNodes.parse(body).nodes);
    return {};
  });

  app.delete<ForAgent>("/api/field/agents/:id", async ({ params }) => {
    await hub.removeAgent(params.id);
    return {};
  });

  app.post("/api/field/previews", ({ body }, reply) =>
    sendJsonLines<PreviewEvent>(reply, (onEvent, hangUp) =>
      hub.previews.make(previewRequest.parse(body), onEvent, hangUp),
    ),
  );

  app.post("/api/field/rollouts", async ({ body }) => {
    const { preview, settleMicros } = rolloutRequest.parse(body);
    await hub.rollouts.start(() => hub.previews.find(preview), settleMicros);
    return hub.state.rollout;
  });

  app.post("/api/field/rollouts/cancel", async () => {
    await hub.rollouts.cancel();
    return hub.state.rollout;
  });

  app.get<{ Querystring: { node?: string | string[] } }>("/api/field/logs", ({ query }) =>
    hub.context.logs.of([query.node ?? []].flat()),
  );

  app.post("/api/field/calls", ({ body }) => callField(hub.context, fieldCall.parse(body)));

  app.post("/api/field/revoked", async () => ({ untold: await hub.spreadRevoked() }));
}

async function* states(hub: Hub): AsyncGenerator<string> {
  const { news, signal } = hub.context;
  while (!signal.aborted) {
    const { edition } = news;
    yield `${JSON.stringify(hub.state)}\n`;
    await pause(leastMillis);
    await news.after(edition, mostMillis, signal);
  }
}
