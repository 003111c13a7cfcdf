const FIRST_REDIAL_MILLISECONDS = 50;
const LAST_REDIAL_MILLISECONDS = 1000;
const BEAT_MILLISECONDS = 1000;
/** Counted rather than timed: a tab that was frozen has not given its peer a chance to answer. */
const UNANSWERED_BEATS_LIMIT = 3;
/** Tells the other end, if it is there after all, that this is no goodbye. */
const REDIALLING_CODE = 4000;
const OPEN = 1;

/** What a browser's WebSocket and one of the `ws` package have in common. */
export interface Socket {
  binaryType: string;
  readonly readyState: number;
  readonly bufferedAmount: number;
  send(data: Uint8Array<ArrayBuffer> | string): void;
  close(code?: number): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close" | "error", listener: () => void): void;
}

export function isOpen(socket: Socket | undefined): socket is Socket {
  return socket?.readyState === OPEN;
}

/** A page cannot send a WebSocket ping, so a heartbeat is an empty binary message. */
const heartbeat = new Uint8Array(0);
const isHeartbeat = (data: unknown) => data instanceof ArrayBuffer && data.byteLength === 0;

function listen(socket: Socket, onMessage: (data: unknown) => void): void {
  socket.binaryType = "arraybuffer";
  socket.addEventListener("message", ({ data }) => onMessage(data));
  // A close follows every error.
  socket.addEventListener("error", () => {});
}

/** The listener's end of a `KeptSocket`: it echoes heartbeats, and passes on all else. */
export function serveKeptSocket(socket: Socket, onMessage: (data: unknown) => void): void {
  listen(socket, (data) => (isHeartbeat(data) ? socket.send(heartbeat) : onMessage(data)));
}

export interface KeptSocketOptions {
  connect(): Socket;
  onMessage(data: unknown): void;
  /** `failures` counts the connections lost since anything was last heard. */
  onLost?: (failures: number) => void;
}

/** A WebSocket that is dialled again whenever it closes, or falls silent without closing. */
export class KeptSocket {
  readonly #options: KeptSocketOptions;
  #socket: Socket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #unansweredBeats = 0;
  #failures = 0;

  constructor(options: KeptSocketOptions) {
    this.#options = options;
    this.#dial();
  }

  /** Absent between one connection and the next. */
  get current(): Socket | undefined {
    return this.#socket;
  }

  close(): void {
    this.#hangUp();
  }

  #hangUp(code?: number): void {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close(code);
  }

  #dial(): void {
    const socket = this.#options.connect();
    this.#socket = socket;
    this.#unansweredBeats = 0;
    listen(socket, (data) => {
      // What an earlier connection still delivers would be out of order.
      if (socket !== this.#socket) return;
      this.#unansweredBeats = 0;
      this.#failures = 0;
      if (!isHeartbeat(data)) this.#options.onMessage(data);
    });
    socket.addEventListener("close", () => socket === this.#socket && this.#redial());
    this.#beat();
  }

  #beat(): void {
    if (this.#unansweredBeats++ === UNANSWERED_BEATS_LIMIT) {
      this.#redial();
      return;
    }
    if (isOpen(this.#socket)) this.#socket.send(heartbeat);
    this.#timer = setTimeout(() => this.#beat(), BEAT_MILLISECONDS);
  }

  #redial(): void {
    this.#hangUp(REDIALLING_CODE);
    const delay = FIRST_REDIAL_MILLISECONDS * 2 ** this.#failures++;
    this.#timer = setTimeout(() => this.#dial(), Math.min(delay, LAST_REDIAL_MILLISECONDS));
    this.#options.onLost?.(this.#failures);
  }
}
