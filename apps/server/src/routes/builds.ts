import { type BuildEvent, buildRequest } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import type { Builds } from "../builds/builds.ts";
import { sendDownload } from "../http/bytes.ts";
import { sendJsonLines } from "../http/json-lines.ts";
import { Refusal } from "../refusal.ts";

export async function buildRoutes(
  app: FastifyInstance,
  { builds }: { builds: Builds },
): Promise<void> {
  app.post("/api/builds", (request, reply) =>
    sendJsonLines<BuildEvent>(reply, (onEvent, signal) =>
      builds.run({ ...buildRequest.parse(request.body), signal, onEvent }),
    ),
  );

  app.get<{ Params: { name: string } }>("/api/images/:name", (request, reply) => {
    const download = builds.images.find(request.params.name);
    if (!download) throw new Refusal(404, "There is no such image. Build again to make it.");
    return sendDownload(reply, download.fileName, download.bytes);
  });

  app.get("/api/generated/sim", () => builds.generated(true));
  app.get("/api/generated/real", () => builds.generated(false));
}
