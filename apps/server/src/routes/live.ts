import { manifestName } from "@ambience/studio-api";
import type { FastifyInstance } from "fastify";
import type { Builds } from "../builds/builds.ts";
import { dismiss } from "../http/sockets.ts";
import { LiveSession } from "../live/session.ts";
import { ownMachine, type Venue, type Wishes } from "../live/venue.ts";

interface LiveOptions {
  builds: Builds;
  pageDirectory?: string | undefined;
  /** By default, the user's own machine. */
  venueFor?: ((wishes: Wishes) => Venue) | undefined;
}

export async function liveRoutes(app: FastifyInstance, options: LiveOptions): Promise<void> {
  const { builds, pageDirectory, venueFor = ownMachine } = options;
  // One at a time, since a manifest may fix its addresses. The newest wins.
  let session: LiveSession | undefined;
  let key: unknown;
  app.addHook("onClose", async () => {
    await session?.end("The studio's server has stopped.");
    await builds.settled();
  });

  app.get("/api/live", { websocket: true }, (socket, request) => {
    const query = request.query as Record<string, string | string[]>;
    const { start, rejoin } = query;
    if (session && rejoin !== undefined && rejoin === key) return session.join(socket);
    const plugged = [query.plugged ?? []].flat();
    const invited = [query.invited ?? []].flat();
    const venue = venueFor({ plugged, invited });
    if (rejoin !== undefined && (session || !venue.outlastsServer)) {
      return dismiss(socket, "The live cluster is no longer running.");
    }
    const { data: deployment, error } = manifestName.optional().safeParse(query.deployment);
    if (error) return dismiss(socket, `${JSON.stringify(query.deployment)} is no manifest.`);
    key = start ?? rejoin;
    const previous = session?.end("The live cluster was started again, in another tab.");
    const { origin } = request.headers;
    session = new LiveSession({
      socket,
      origin,
      venue,
      deployment,
      builds,
      pageDirectory,
      previous,
    });
  });
}
