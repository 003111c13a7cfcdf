import type { LiveEvent, LiveRequest } from "@ambience/studio-api";
import { isOpen, KeptSocket } from "@ambience/wasm-node";
import { openSocket } from "../../../server.ts";

/** Names a cluster, which is either to be started or running already. */
export interface Ticket {
  key: string;
  how: "start" | "rejoin";
  /** The boards that are on this tab's serial ports, for a cluster that is to be started. */
  plugged: string[];
  /** The `browser` nodes that it leaves to other tabs, likewise. */
  invited: string[];
  deployment: string;
}

/** About ten seconds of refusals. */
const maxFailedDials = 15;

/** The tab's socket to its cluster on the server. Whenever that is lost, it rejoins. */
export class LiveConnection {
  readonly #socket: KeptSocket;

  constructor(ticket: Ticket, onEvent: (event: LiveEvent) => void, onGivenUp: () => void) {
    let { how } = ticket;
    this.#socket = new KeptSocket({
      connect: () => openSocket(`/api/live?${queryOf({ ...ticket, how })}`),
      onMessage: (data) => onEvent(JSON.parse(String(data))),
      onLost: (failures) => {
        how = "rejoin";
        if (failures >= maxFailedDials) onGivenUp();
      },
    });
  }

  get isOpen(): boolean {
    return isOpen(this.#socket.current);
  }

  /** What is sent while it is dialling is lost. */
  send(request: LiveRequest): void {
    const socket = this.#socket.current;
    if (isOpen(socket)) socket.send(JSON.stringify(request));
  }

  close(): void {
    this.#socket.close();
  }
}

function queryOf({ key, how, plugged, invited, deployment }: Ticket): URLSearchParams {
  return new URLSearchParams([
    [how, key],
    ["deployment", deployment],
    ...plugged.map((node) => ["plugged", node]),
    ...invited.map((node) => ["invited", node]),
  ]);
}
