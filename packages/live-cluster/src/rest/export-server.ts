// A node's exports, with one HTTP server for each address and port.

import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { groupBy } from "@ambience/basics";
import { formatHost, type PlannedExport } from "@ambience/manifest-model";
import { cannotListen } from "../process/listening.ts";
import type { NodeSetup } from "../process/messages.ts";
import { type CallAsGuest, exportRoutes } from "./export-routes.ts";
import { listenForHttp } from "./http-server.ts";
import { exportLimits } from "./limits.ts";
import { readTls } from "./tls.ts";

export interface ServedExport {
  instance: string;
  /** A slash and a procedure's name follow it. */
  url: string;
}

export function servedAt({ instance, address, port, tls }: PlannedExport): ServedExport {
  return {
    instance,
    url: `${tls ? "https" : "http"}://${formatHost(address)}:${port}/${instance}`,
  };
}

interface Listener {
  server: Server;
  /** Of its certificate and key, as JSON. */
  tls: string;
  answer: ReturnType<typeof exportRoutes>;
}

const addressOf = ({ address, port }: PlannedExport) => `${formatHost(address)}:${port}`;
const tlsOf = ({ tls }: PlannedExport) => JSON.stringify(tls ?? null);

/** A server that a new plan has too keeps its socket and its connections. */
export class ExportServers {
  readonly #call: CallAsGuest;
  /** By address. */
  readonly #listeners = new Map<string, Listener>();

  constructor(call: CallAsGuest) {
    this.#call = call;
  }

  /** Opens those that are lacking, and writes into each export the port that it got. */
  async listen(setup: NodeSetup): Promise<void> {
    const places = groupBy(setup.exports, (each) => `${addressOf(each)} ${tlsOf(each)}`);
    for (const sharing of places.values()) {
      const first = sharing[0] as PlannedExport;
      if (this.#listeners.get(addressOf(first))?.tls === tlsOf(first)) continue;
      this.#close(addressOf(first));
      const listener = await this.#open(setup, first);
      for (const each of sharing) each.port = (listener.server.address() as AddressInfo).port;
      this.#listeners.set(addressOf(first), listener);
    }
  }

  /** From now on it answers for these exports alone. Requests that have come run to their end. */
  serve({ plan, node, exports }: NodeSetup): void {
    for (const [address, listener] of this.#listeners) {
      const sharing = exports.filter((each) => addressOf(each) === address);
      listener.answer = exportRoutes(plan, node, sharing, this.#call);
      if (sharing.length === 0) this.#close(address);
    }
  }

  async #open({ plan, node, folder }: NodeSetup, first: PlannedExport): Promise<Listener> {
    const { instance, address, port, tls } = first;
    const routes = { tls: tlsOf(first), answer: exportRoutes(plan, node, [], this.#call) };
    const server = await listenForHttp({
      host: address,
      port,
      tls: tls && readTls(folder, tls),
      limits: exportLimits,
      answer: (request) => routes.answer(request),
    }).catch((error) => {
      throw cannotListen(`${addressOf(first)} for the export '${instance}'`, error);
    });
    return Object.assign(routes, { server });
  }

  #close(address: string): void {
    this.#listeners.get(address)?.server.close();
    this.#listeners.delete(address);
  }
}
