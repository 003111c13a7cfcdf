import type { FastifyInstance } from "fastify";
import type { Builds } from "../builds/builds.ts";
import { LiveSession } from "../live-session.ts";

export async function liveRoutes(
  app: FastifyInstance,
  { builds }: { builds: Builds },
): Promise<void> {
  // One at a time, since a manifest may fix its addresses. The newest wins, so a reload works.
  let session: LiveSession | undefined;
  app.addHook("onClose", async () => session?.end("The studio's server has stopped."));

  app.get("/api/live", { websocket: true }, (socket, request) => {
    const previous = session?.end("The live cluster was started again, in another tab.");
    session = new LiveSession({ socket, origin: request.headers.origin, builds, previous });
  });
}
