import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { type Address, formatAddress } from "@ambience/manifest-model";
import { type WebSocket, WebSocketServer } from "ws";
import type { Admission } from "./messages.ts";

/** The largest `mtu` that a manifest may set. */
export const maxFrameBytes = 1 << 20;

/** Where `caller` reaches the node that listens at `address`. */
export function linkUrl(address: Address, { secret }: Admission, caller: string): string {
  return new URL(`ws://${formatAddress(address)}/${secret}/${caller}`).href;
}

/** Accepts connections from `callers` and from nobody else. `close` leaves those that are open. */
export async function listenForWebSockets(
  { host, port }: Address,
  admission: Admission,
  callers: () => string[],
  accept: (caller: string, socket: WebSocket) => void,
): Promise<{ port: number; close(): void }> {
  const listensAt = { host, port };
  const callerOf = ({ url, headers }: IncomingMessage) => {
    if (headers.origin !== undefined && headers.origin !== admission.origin) return undefined;
    const asked = `ws://${headers.host}${url}`;
    return callers().find((caller) => asked === linkUrl(listensAt, admission, caller));
  };
  const server = new WebSocketServer({
    host,
    port,
    maxPayload: maxFrameBytes,
    verifyClient: ({ req }, decide) => decide(callerOf(req) !== undefined, 403),
  });
  server.on("connection", (socket, request) => accept(callerOf(request) ?? "", socket));
  await once(server, "listening");
  // From here on an error is one connection that could not be accepted.
  server.on("error", () => {});
  listensAt.port = (server.address() as AddressInfo).port;
  return { port: listensAt.port, close: () => server.close() };
}
