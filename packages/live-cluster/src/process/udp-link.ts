import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import type { FrameListener, Link } from "@ambience/wasm-node";
import { type Address, formatAddress } from "../address.ts";

/** Room for several neighbours' bursts at once. The system may allow less. */
const receiveBufferBytes = 1 << 20;

/** A node's socket on one UDP network: a frame a datagram, to and from known neighbours only. */
export class UdpLink implements Link {
  readonly #socket: Socket = createSocket({ type: "udp4", recvBufferSize: receiveBufferBytes });
  readonly #addresses = new Map<string, Address>();
  readonly #neighbours = new Map<string, string>();

  constructor(receive: FrameListener) {
    this.#socket.on("message", (frame, { address: host, port }) => {
      const neighbour = this.#neighbours.get(formatAddress({ host, port }));
      if (neighbour !== undefined) receive(neighbour, frame);
    });
  }

  /** Resolves with the port. */
  async listen({ host, port }: Address): Promise<number> {
    await once(this.#socket.bind(port, host), "listening");
    // From here on an error is a lost datagram, which the kernel sends again.
    this.#socket.on("error", () => {});
    return this.#socket.address().port;
  }

  addNeighbour(name: string, address: Address): void {
    this.#addresses.set(name, address);
    this.#neighbours.set(formatAddress(address), name);
  }

  send(neighbour: string, frame: Uint8Array): void {
    const address = this.#addresses.get(neighbour);
    if (address) this.#socket.send(frame, address.port, address.host);
  }

  close(): void {
    this.#socket.close();
  }
}
