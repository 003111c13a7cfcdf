import type { IncomingMessage, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode } from "@ambience/basics";
import { type HttpReply, listenForHttp } from "@ambience/live-cluster";
import { type HubAddress, isLoopback } from "@ambience/studio-api";
import { listenerLimits } from "../limits.ts";
import { type ListenerWishes, settingsFile, urlOf, usualHost, usualPort } from "./address.ts";
import { openCertificate } from "./certificate.ts";

export interface Listener {
  address: HubAddress;
  pin: string;
  close(): void;
}

/** Serves the agents over TLS, and remembers where. */
export async function listenForAgents(
  hubFolder: string,
  wishes: ListenerWishes,
  answer: (request: IncomingMessage) => Promise<HttpReply>,
): Promise<Listener> {
  const file = settingsFile(hubFolder);
  const kept = wishes.forget ? undefined : await file.read();
  const { host = kept?.host ?? usualHost, url = kept?.url, tls = kept?.tls } = wishes;
  const { pin, cert, key } = await openCertificate(hubFolder, tls);

  async function listenAt(port: number | undefined): Promise<Server> {
    const options = { host, tls: { cert, key }, limits: listenerLimits, answer };
    return listenForHttp({ ...options, port: port ?? usualPort }).catch((error) => {
      const code = errorCode(error);
      if (code === "EADDRINUSE" && port === undefined) return listenAt(0);
      const reason = code === "EADDRINUSE" ? "it is taken" : code;
      const why = port === kept?.port ? " That is where its agents look for it." : "";
      throw new Error(
        `The hub cannot listen at ${host}, port ${port ?? usualPort}: ${reason}.${why} \`ambience hub --host ADDRESS --port N\` moves it.`,
      );
    });
  }

  const server = await listenAt(wishes.port || kept?.port || wishes.port);
  const close = () => server.close().closeAllConnections();
  try {
    const settings = { host, port: (server.address() as AddressInfo).port, url, tls };
    const dialled = urlOf(settings);
    await file.write(settings);
    const address = { url: dialled, isLoopback: isLoopback(new URL(dialled)) };
    return { address, pin, close };
  } catch (error) {
    close();
    throw error;
  }
}
