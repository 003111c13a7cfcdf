import { isOpen, KeptSocket, type Socket, serveKeptSocket } from "./kept-socket.ts";
import type { FrameListener, Link } from "./link.ts";

/** A socket with this much unsent drops frames, so that a stalled peer cannot fill our memory. */
const BACKLOG_LIMIT_BYTES = 4 * 1024 * 1024;

type Connection = Pick<KeptSocket, "current" | "close">;

/** One WebSocket for each neighbour, and a frame in each message. */
export class WebSocketLink implements Link {
  readonly #receive: FrameListener;
  readonly #connections = new Map<string, Connection>();

  constructor(receive: FrameListener) {
    this.#receive = receive;
  }

  /** Keeps a connection to a neighbour that listens. */
  dial(neighbour: string, connect: () => Socket): void {
    const onMessage = (data: unknown) => this.#deliver(neighbour, data);
    this.removeNeighbour(neighbour);
    this.#connections.set(neighbour, new KeptSocket({ connect, onMessage }));
  }

  /** Takes a neighbour's connection, in place of any earlier one. */
  accept(neighbour: string, socket: Socket): void {
    this.#connections.get(neighbour)?.close();
    this.#connections.set(neighbour, { current: socket, close: () => socket.close() });
    serveKeptSocket(socket, (data) => isOpen(socket) && this.#deliver(neighbour, data));
  }

  removeNeighbour(neighbour: string): void {
    this.#connections.get(neighbour)?.close();
    this.#connections.delete(neighbour);
  }

  send(neighbour: string, frame: Uint8Array): void {
    const socket = this.#connections.get(neighbour)?.current;
    if (isOpen(socket) && socket.bufferedAmount < BACKLOG_LIMIT_BYTES) {
      socket.send(new Uint8Array(frame));
    }
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
  }

  #deliver(neighbour: string, data: unknown): void {
    if (data instanceof ArrayBuffer) this.#receive(neighbour, new Uint8Array(data));
  }
}
