import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { formatAddress } from "@ambience/manifest-model";
import type { KeptFiles } from "../files/kept-files.ts";
import {
  Child,
  childOptions,
  firstLineDescriptor,
  revokedDescriptor,
  storageDescriptor,
} from "../hosting/child.ts";
import type { HostListener } from "../hosting/host.ts";
import type { NodeSetup, Peer } from "../process/messages.ts";
import { openOwnerLine } from "../wires/owner-line.ts";
import { kindOf } from "../wiring.ts";

const cutsDescriptor = 3;
const ordersDescriptor = (lines: string[]) => revokedDescriptor(lines) + 1;
const ordersFormat = 1;

export interface Launch {
  setup: NodeSetup;
  peers: Peer[];
  executable: string;
  cuts: number;
  kept: KeptFiles;
}

/** The node's word on an order (docs/internals/protocols.md), or that it has `ended`. */
export interface Answer {
  verb: "running" | "refused" | "restart" | "ended";
  /** An identity, or else the reason. */
  text: string;
}

/** One process of a `linux` node, which may run one image after another. */
export class LinuxProcess {
  /** Resolves once it has started its groups, or has ended. */
  readonly started: Promise<Answer>;
  readonly #setup: NodeSetup;
  readonly #child: Child;
  readonly #orders: Duplex;
  readonly #sendOwner: (message: Uint8Array) => void;
  #hear: (answer: Answer) => void = () => {};
  #end: Answer | undefined;

  constructor({ setup, peers, executable, cuts, kept }: Launch, listener: HostListener) {
    const { node, lines } = setup;
    const { stdio, ...options } = childOptions("pipe", cuts, lines, kept);
    const spawned = spawn(executable, commandLine(setup, peers), {
      ...options,
      stdio: [...stdio, "pipe"],
      // For people who read a list of processes.
      argv0: `ambience-node ${node}`,
    });
    this.#setup = setup;
    this.#child = new Child(spawned, lines, listener);
    this.#sendOwner = openOwnerLine(spawned, listener.onOwner);
    this.#orders = spawned.stdio[ordersDescriptor(lines)] as Duplex;
    const answers = createInterface({ input: this.#orders });
    for (const source of [this.#orders, answers]) source.on("error", () => {});
    answers.on("line", (line) => this.#hear(parseAnswer(line)));
    void this.#child.ended.then((reason) => {
      this.#end = { verb: "ended", text: reason };
      this.#hear(this.#end);
    });
    this.started = this.#nextAnswer(() => true);
  }

  /** Resolves with how. */
  get ended(): Promise<string> {
    return this.#child.ended;
  }

  get hasEnded(): boolean {
    return this.#end !== undefined;
  }

  /** Hands it an image and its neighbours. One at a time, once it has `started`. */
  order(path: string, identity: string, peers: Peer[]): Promise<Answer> {
    const words = [ordersFormat, "replace", path, ...udpOptions(this.#setup, peers)];
    this.#orders.write(`${words.join(" ")}\n`);
    // It may reboot with the earlier image before it reads this.
    return this.#nextAnswer(({ verb, text }) => verb !== "running" || text === identity);
  }

  receiveOwner(message: Uint8Array): void {
    this.#sendOwner(message);
  }

  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#child.receiveBytes(network, bytes);
  }

  kill(): Promise<void> {
    return this.#child.kill();
  }

  #nextAnswer(isAwaited: (answer: Answer) => boolean): Promise<Answer> {
    return new Promise((resolve) => {
      if (this.#end) resolve(this.#end);
      this.#hear = (answer) => isAwaited(answer) && resolve(answer);
    });
  }
}

function parseAnswer(line: string): Answer {
  const [, format, verb, text = ""] = /^(\d+) (running|refused|restart) (.*)$/.exec(line) ?? [];
  return Number(format) === ordersFormat
    ? { verb: verb as Answer["verb"], text }
    : { verb: "refused", text: "its kernel answers in a format that this version does not know" };
}

function udpOptions({ endpoints }: NodeSetup, peers: Peer[]): string[] {
  return endpoints.flatMap(({ network, address }) => {
    const neighbours = peers.flatMap((peer) =>
      peer.network === network && "address" in peer
        ? `${peer.node}${peer.isBoard ? "@" : "="}${formatAddress(peer.address)}`
        : [],
    );
    return ["--udp", [`${network}=${formatAddress(address)}`, ...neighbours].join()];
  });
}

function commandLine(setup: NodeSetup, peers: Peer[]): string[] {
  const { plan, lines } = setup;
  const streams = lines.flatMap((network, index) => [
    `--${kindOf(plan, network)}`,
    `${network}=${firstLineDescriptor + index}`,
  ]);
  const links = [...udpOptions(setup, peers), ...streams];
  return [
    ...links,
    ...(links.length === 0 ? [] : ["--cuts", cutsDescriptor]),
    ...["--storage", storageDescriptor(lines)],
    ...["--revoked", revokedDescriptor(lines)],
    ...["--orders", ordersDescriptor(lines)],
  ].map(String);
}
