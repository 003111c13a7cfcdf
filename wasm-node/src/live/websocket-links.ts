const FIRST_REDIAL_MILLISECONDS = 50;
const LAST_REDIAL_MILLISECONDS = 1000;
/** A socket with this much unsent drops frames, so that a stalled peer cannot fill our memory. */
const BACKLOG_LIMIT_BYTES = 4 * 1024 * 1024;
const OPEN = 1;

/** What a browser's WebSocket and one of the `ws` package have in common. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close" | "error", listener: () => void): void;
}

type Receiver = (network: string, neighbour: string, frame: Uint8Array) => void;

/** A node's WebSockets: one for each neighbour on each network, one frame a message. */
export class WebSocketLinks {
  readonly #receive: Receiver;
  readonly #sockets = new Map<string, Socket>();
  readonly #redials = new Set<ReturnType<typeof setTimeout>>();
  #isClosed = false;

  constructor(receive: Receiver) {
    this.#receive = receive;
  }

  /** Keeps a connection to a neighbour that listens, calling `connect` again whenever it drops. */
  dial(network: string, neighbour: string, connect: () => Socket): void {
    let delay = FIRST_REDIAL_MILLISECONDS;
    const attempt = () => {
      const socket = connect();
      this.accept(network, neighbour, socket);
      socket.addEventListener("message", () => {
        delay = FIRST_REDIAL_MILLISECONDS;
      });
      socket.addEventListener("close", () => {
        if (this.#isClosed) return;
        const timer = setTimeout(() => {
          this.#redials.delete(timer);
          attempt();
        }, delay);
        this.#redials.add(timer);
        delay = Math.min(2 * delay, LAST_REDIAL_MILLISECONDS);
      });
    };
    attempt();
  }

  /** Takes a neighbour's connection, in place of any earlier one. */
  accept(network: string, neighbour: string, socket: Socket): void {
    const key = keyOf(network, neighbour);
    this.#sockets.get(key)?.close();
    this.#sockets.set(key, socket);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) => {
      if (data instanceof ArrayBuffer) this.#receive(network, neighbour, new Uint8Array(data));
    });
    // A close follows every error, and a link that is down only loses frames.
    socket.addEventListener("error", () => {});
  }

  send(network: string, neighbour: string, frame: Uint8Array): void {
    const socket = this.#sockets.get(keyOf(network, neighbour));
    if (socket?.readyState === OPEN && socket.bufferedAmount < BACKLOG_LIMIT_BYTES) {
      socket.send(new Uint8Array(frame));
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const timer of this.#redials) clearTimeout(timer);
    for (const socket of this.#sockets.values()) socket.close();
  }
}

function keyOf(network: string, neighbour: string): string {
  return `${network} ${neighbour}`;
}
