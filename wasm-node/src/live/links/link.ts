// What every kind of link is to a wasm node. docs/reference/networks.md describes each.

/** A node's end of one network. It carries whole frames, and may lose any. */
export interface Link {
  send(neighbour: string, frame: Uint8Array): void;
  close(): void;
}

export type FrameListener = (neighbour: string, frame: Uint8Array) => void;

/** A UART, or anything like one. It may lose or damage bytes. */
export interface ByteStream {
  write(bytes: Uint8Array): void;
  onBytes(listener: (bytes: Uint8Array) => void): void;
  close(): void;
}

type Receiver = (network: string, neighbour: string, frame: Uint8Array) => void;

/** All of a node's links, by network. */
export class Links {
  readonly #receive: Receiver;
  readonly #links = new Map<string, Link>();
  /** Frames on these networks are dropped, in both directions. */
  cut: readonly string[] = [];

  constructor(receive: Receiver) {
    this.#receive = receive;
  }

  /** It takes the place of any earlier link on that network. */
  add<T extends Link>(network: string, open: (receive: FrameListener) => T): T {
    this.#links.get(network)?.close();
    const link = open((neighbour, frame) => {
      if (!this.cut.includes(network)) this.#receive(network, neighbour, frame);
    });
    this.#links.set(network, link);
    return link;
  }

  remove(network: string): void {
    this.#links.get(network)?.close();
    this.#links.delete(network);
  }

  send(network: string, neighbour: string, frame: Uint8Array): void {
    if (!this.cut.includes(network)) this.#links.get(network)?.send(neighbour, frame);
  }

  close(): void {
    for (const link of this.#links.values()) link.close();
  }
}
