import { joinGreeting } from "@ambience/studio-api";
import { addGuards } from "../http/guards.ts";
import { page } from "../http/page.ts";
import { plainApp } from "../http/plain-app.ts";
import { dismiss, readMessage } from "../http/sockets.ts";
import type { Invitation } from "./invitation.ts";

/** The largest frame, in base64, with room to spare. */
const maxMessageBytes = 2 << 20;
const maxConnections = 256;
const greetingMillis = 10_000;

export interface JoinServer {
  linkOf(invitation: Invitation): string;
  close(): Promise<void>;
}

/**
 * Serves the page and `/api/join`, and none of the studio's routes. Its port is its own, so the
 * studio refuses its page as it does any other, and a tunnel to it leads nowhere else.
 */
export async function startJoinServer(
  invitations: readonly Invitation[],
  pageDirectory: string | undefined,
): Promise<JoinServer> {
  const app = await plainApp({ forceCloseConnections: true, maxMessageBytes });
  app.server.maxConnections = maxConnections;
  addGuards(app);
  if (pageDirectory !== undefined) app.register(page, { root: pageDirectory, at: "/join" });

  app.get("/api/join", { websocket: true }, (socket) => {
    const patience = setTimeout(() => socket.terminate(), greetingMillis).unref();
    socket.once("message", (data) => {
      const greeting = readMessage(joinGreeting, data);
      const invitation = greeting && invitations.find((each) => each.isOpenedBy(greeting.secret));
      if (!invitation) {
        return dismiss(
          socket,
          "This link is incomplete, or not for this cluster. Ask for a new one.",
        );
      }
      clearTimeout(patience);
      invitation.admit(socket);
    });
  });

  const origin = await app.listen({ host: "127.0.0.1", port: 0 });
  return {
    linkOf: ({ secret }) => `${origin}/join#${secret}`,
    async close() {
      for (const each of invitations) each.dismiss("The live cluster has stopped.");
      // A tab that is frozen would not answer the goodbye, and hold this up.
      for (const socket of app.websocketServer.clients) socket.terminate();
      await app.close();
    },
  };
}
