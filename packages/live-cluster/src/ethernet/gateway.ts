import { createSocket, type Socket } from "node:dgram";
import { EventEmitter, once } from "node:events";
import type { Duplex } from "node:stream";
import {
  type Address,
  everyHost,
  formatAddress,
  isLoopback,
  largestBoardDatagram,
} from "@ambience/manifest-model";
import { openCable } from "./cable.ts";
import { answerDhcp, dhcpPorts } from "./dhcp-server.ts";
import {
  type ArpRequest,
  arpReplyFrame,
  type Datagram,
  datagramFrame,
  everyCard,
  type Frame,
  readArpRequest,
  readDatagram,
  readFrame,
  writeFrame,
} from "./packets.ts";

/** Set aside for tests (RFC 2544), so no real LAN should use it. */
const subnet = "198.18.0";
const mask = "255.255.255.0";
const ownCard = Buffer.of(0x06, 0, 0, 0, 0, 1);

interface Board {
  name: string;
  /** On the emulated wire. */
  address: Address;
  /** Stands for the board among the cluster's other sockets. */
  socket: Socket;
  hasJoined?: boolean;
  card?: Buffer;
  send?: (frame: Buffer) => void;
}

/**
 * The switch, router and DHCP server of one udp network's emulated boards and VMs, all "boards" here.
 * It passes datagrams only to and from those that `addHost` names.
 */
export class Gateway {
  /** Nodes no longer hear each other. The boards keep their addresses. */
  isCut = false;
  readonly #boards = new Map<string, Board>();
  readonly #standIns = new Map<string, Address>();
  readonly #leases = new Map<string, string>();
  readonly #announcements = new EventEmitter();
  readonly #freeHosts: string[];
  readonly #router: string;
  readonly #signal: AbortSignal;
  #hosts: { real: Address; onWire: Address; hasCard: boolean }[] = [];

  /** `written` are the hosts that DHCP must not give out. `signal` closes it. */
  constructor(written: string[], signal: AbortSignal) {
    this.#freeHosts = Array.from({ length: 254 }, (_, at) => `${subnet}.${at + 1}`).filter(
      (host) => !written.includes(host),
    );
    this.#router = this.#takeHost();
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const name of this.#boards.keys()) void this.remove(name);
    });
  }

  /**
   * `written` is the board's address in the manifest, with `everyHost` for DHCP. Resolves with where
   * hosts reach it: `standIn`, with its port filled in.
   */
  async add(name: string, written: Address, standIn: Address): Promise<Address> {
    this.#signal.throwIfAborted();
    const host = written.host === everyHost ? this.#leaseOf(name) : written.host;
    const socket = createSocket("udp4");
    const board = { name, address: { ...written, host }, socket };
    socket.on("message", (payload, from) =>
      this.#fromHost(board, { host: from.address, port: from.port }, payload),
    );
    this.#boards.set(name, board);
    await once(socket.bind(standIn.port, standIn.host), "listening", { signal: this.#signal });
    // From here on an error is a lost datagram.
    socket.on("error", () => {});
    const bound = { ...standIn, port: socket.address().port };
    this.#standIns.set(name, bound);
    this.#hosts = this.#hosts.filter(({ real }) => !isSame(real, bound));
    return bound;
  }

  async remove(name: string): Promise<void> {
    const socket = this.#boards.get(name)?.socket;
    this.#boards.delete(name);
    this.#standIns.delete(name);
    if (socket) await new Promise<void>((closed) => socket.close(closed));
  }

  has(board: string): boolean {
    return this.#boards.has(board);
  }

  /**
   * A socket of a node, or with `hasCard` one that stands in for a card behind another gateway. No
   * wire carries a loopback address, so that gets another.
   */
  addHost(real: Address, hasCard = false): void {
    const known = [...this.#standIns.values(), ...this.#hosts.map((each) => each.real)];
    if (known.some((address) => isSame(address, real))) return;
    const host = isLoopback(real.host) ? this.#leaseOf(formatAddress(real)) : real.host;
    this.#hosts.push({ real, onWire: { host, port: real.port }, hasCard });
  }

  /** For each life of the board. */
  plugIn(name: string, cable: Duplex, lengthBytes?: number): void {
    const board = this.#boards.get(name);
    if (!board) return;
    board.hasJoined = false;
    board.send = openCable(
      cable,
      (frame) => this.#boards.get(name) === board && this.#fromBoard(board, frame),
      lengthBytes,
    );
  }

  /** Resolves once the board has announced that it has its address. */
  async joined(name: string, signal: AbortSignal): Promise<void> {
    if (!this.#boards.get(name)?.hasJoined) {
      await once(this.#announcements, `of ${name}`, { signal });
    }
  }

  forget(name: string): void {
    const board = this.#boards.get(name);
    if (board) board.hasJoined = false;
  }

  #leaseOf(holder: string): string {
    const host = this.#leases.get(holder) ?? this.#takeHost();
    this.#leases.set(holder, host);
    return host;
  }

  #takeHost(): string {
    const host = this.#freeHosts.shift();
    if (host === undefined) throw new Error("The emulated network has no address left.");
    return host;
  }

  #fromHost(board: Board, sender: Address, payload: Buffer): void {
    const from = this.#hosts.find(({ real }) => isSame(real, sender))?.onWire;
    if (!from || this.isCut || payload.length > largestBoardDatagram) return;
    this.#deliver(board, { from, to: board.address, payload });
  }

  #fromBoard(board: Board, bytes: Buffer): void {
    const frame = readFrame(bytes);
    if (!frame) return;
    board.card = Buffer.from(frame.from);
    const isFor = (card: Buffer | undefined) =>
      frame.to.equals(everyCard) || card?.equals(frame.to);
    for (const other of this.#boards.values()) {
      if (other !== board && !this.isCut && isFor(other.card)) other.send?.(bytes);
    }
    if (!isFor(ownCard)) return;
    const question = readArpRequest(frame);
    if (question) this.#answerArp(board, frame, question);
    const datagram = readDatagram(frame);
    if (datagram?.to.port === dhcpPorts.server) this.#answerDhcp(board, datagram);
    else if (datagram && !this.isCut) this.#route(board, datagram);
  }

  #answerArp(board: Board, frame: Frame, question: ArpRequest): void {
    const { sender, target } = question;
    if (sender === target) {
      board.hasJoined = true;
      this.#announcements.emit(`of ${board.name}`);
    }
    if (target === this.#router || this.#hosts.some(({ onWire }) => onWire.host === target)) {
      board.send?.(writeFrame(arpReplyFrame(ownCard, frame.from, question)));
    }
  }

  #answerDhcp(board: Board, request: Datagram): void {
    const { host } = board.address;
    const payload = answerDhcp(request.payload, { host, mask, router: this.#router });
    if (!payload) return;
    const from = { host: this.#router, port: dhcpPorts.server };
    this.#deliver(board, { from, to: { host: everyHost, port: dhcpPorts.client }, payload });
  }

  #route(from: Board, datagram: Datagram): void {
    for (const { real, onWire, hasCard } of this.#hosts) {
      // Cards find each other by broadcast.
      if (isSame(onWire, datagram.to) || (hasCard && datagram.to.host === everyHost)) {
        from.socket.send(datagram.payload, real.port, real.host);
      }
    }
    // A board's own address need not be in the subnet that DHCP gives the others.
    for (const board of this.#boards.values()) {
      if (board.address.host === datagram.to.host) this.#deliver(board, datagram);
    }
  }

  #deliver({ card, send }: Board, datagram: Datagram): void {
    if (card) send?.(writeFrame(datagramFrame(ownCard, card, datagram)));
  }
}

function isSame(one: Address, other: Address): boolean {
  return formatAddress(one) === formatAddress(other);
}
