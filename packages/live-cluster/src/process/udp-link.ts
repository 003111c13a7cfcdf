import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { type Address, formatAddress } from "@ambience/manifest-model";
import type { FrameListener, Link } from "@ambience/wasm-node";
import { Greeter } from "./greeter.ts";

/** Room for several neighbours' bursts at once. The system may allow less. */
const receiveBufferBytes = 1 << 20;

/** A node's socket on one UDP network: a frame a datagram, to and from known neighbours only. */
export class UdpLink implements Link {
  readonly #socket: Socket = createSocket({ type: "udp4", recvBufferSize: receiveBufferBytes });
  readonly #addresses = new Map<string, Address>();
  readonly #neighbours = new Map<string, string>();
  readonly #closing = new AbortController();
  #greeter: Greeter | undefined;

  constructor(receive: FrameListener) {
    this.#socket.on("message", (frame, { address: host, port }) => {
      if (port === 0 || this.#greeter?.receive(frame, { host, port })) return;
      const neighbour = this.#neighbours.get(formatAddress({ host, port }));
      if (neighbour !== undefined) receive(neighbour, frame);
    });
  }

  /** Resolves with the port. */
  async listen({ host, port }: Address): Promise<number> {
    await once(this.#socket.bind(port, host), "listening", { signal: this.#closing.signal });
    // From here on an error is a lost datagram, which the kernel sends again.
    this.#socket.on("error", () => {});
    return this.#socket.address().port;
  }

  addNeighbour(name: string, address: Address): void {
    // A board may move, and to where another was.
    const earlier = this.#addresses.get(name);
    if (earlier) this.#neighbours.delete(formatAddress(earlier));
    this.#addresses.delete(this.#neighbours.get(formatAddress(address)) ?? name);
    this.#addresses.set(name, address);
    this.#neighbours.set(formatAddress(address), name);
  }

  removeNeighbour(name: string): void {
    const address = this.#addresses.get(name);
    if (address) this.#neighbours.delete(formatAddress(address));
    this.#addresses.delete(name);
    this.#greeter?.remove(name);
  }

  /** A board knows a host only once greeted. Its `address` may be a broadcast. */
  addBoard(name: string, address: Address, own: { network: string; node: string }): void {
    this.#socket.setBroadcast(true);
    this.#greeter ??= new Greeter(own.network, own.node, {
      send: (datagram, { host, port }) => this.#socket.send(datagram, port, host),
      onFound: (board, at) => this.addNeighbour(board, at),
    });
    this.#greeter.add(name, address);
  }

  send(neighbour: string, frame: Uint8Array): void {
    const address = this.#addresses.get(neighbour);
    if (address) this.#socket.send(frame, address.port, address.host);
  }

  close(): void {
    this.#closing.abort();
    this.#greeter?.close();
    this.#socket.close();
  }
}
