// A host's part in finding boards, as kernel/net/directory.cpp has it for the other nodes.

import { type Address, everyHost, formatAddress, idOf } from "@ambience/manifest-model";

const question = 0x3f49_4841;
const answer = 0x2149_4841;
const anyone = 0;
const greetingBytes = 16;
const beatMilliseconds = 500;
/** A board that misses this many beats may have moved. */
const patience = 4;

interface Board {
  name: string;
  /** Its only address, or else a broadcast. */
  written: Address;
  found?: Address;
  silentBeats: number;
}

export interface GreeterSocket {
  send(datagram: Uint8Array, to: Address): void;
  onFound(board: string, address: Address): void;
}

/** Tells boards where this node is, and learns where they are. */
export class Greeter {
  readonly #network: number;
  readonly #node: number;
  readonly #socket: GreeterSocket;
  readonly #boards = new Map<number, Board>();
  readonly #timer = setInterval(() => this.#beat(), beatMilliseconds);

  constructor(network: string, node: string, socket: GreeterSocket) {
    this.#network = idOf(network);
    this.#node = idOf(node);
    this.#socket = socket;
  }

  add(name: string, written: Address): void {
    this.#boards.set(idOf(name), { name, written, silentBeats: 0 });
    if (written.host !== everyHost) this.#socket.onFound(name, written);
    this.#greet(question, idOf(name), written);
  }

  remove(name: string): void {
    this.#boards.delete(idOf(name));
  }

  /** False if the datagram is no greeting. */
  receive(datagram: Buffer, from: Address): boolean {
    if (datagram.length !== greetingBytes) return false;
    const [kind, network, sender = 0, to] = [0, 4, 8, 12].map((at) => datagram.readUInt32LE(at));
    const board = this.#boards.get(sender);
    if (!board || (kind !== question && kind !== answer)) return true;
    if (network !== this.#network || (to !== this.#node && to !== anyone)) return true;
    const { written } = board;
    if (written.host !== everyHost && formatAddress(written) !== formatAddress(from)) return true;
    board.found = from;
    board.silentBeats = 0;
    this.#socket.onFound(board.name, from);
    if (kind === question) this.#greet(answer, sender, from);
    return true;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #beat(): void {
    for (const [id, board] of this.#boards) {
      board.silentBeats += 1;
      const known = board.silentBeats < patience ? board.found : undefined;
      this.#greet(question, id, known ?? board.written);
    }
  }

  #greet(kind: number, board: number, at: Address): void {
    const words = Uint32Array.of(kind, this.#network, this.#node, board);
    this.#socket.send(new Uint8Array(words.buffer), at);
  }
}
