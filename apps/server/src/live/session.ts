import { HostedNodes, serverPortsOf, Throttle } from "@ambience/live-cluster";
import type { Plan } from "@ambience/manifest-model";
import {
  type AnswerEvent,
  type BuildEvent,
  type ClickEvent,
  type ClockEvent,
  type FaultsEvent,
  type LiveEvent,
  liveRequest,
  type Relayed,
} from "@ambience/studio-api";
import { isOpen, serveKeptSocket } from "@ambience/wasm-node";
import type { WebSocket } from "@fastify/websocket";
import type { Builds, Built } from "../builds/builds.ts";
import { dismiss, readMessage, sendOrHangUp, sendUnlessBehind, toBase64 } from "../http/sockets.ts";
import { Invitation } from "../joining/invitation.ts";
import { type JoinServer, startJoinServer } from "../joining/join-server.ts";
import { followRevoked } from "../project/index.ts";
import { LiveFaults } from "./faults.ts";
import type { Venue, VenueHosting } from "./venue.ts";

/** How long a cluster waits for a tab that has gone without a goodbye. */
const absenceLimitMillis = 5 * 60_000;
/** The close codes of a page that hangs up on purpose. One that is unloaded sends another. */
const goodbyes = [1000, 1005];

/** What a tab that rejoins is not told again. */
type Passing = Relayed | ClockEvent | FaultsEvent | ClickEvent | AnswerEvent;
/** Each of these takes the place of the last. */
const lists: LiveEvent["type"][] = ["revoked", "invitations", "peers"];

interface SessionOptions {
  socket: WebSocket;
  /** Of the tab's page, which the nodes then admit. */
  origin: string | undefined;
  venue: Venue;
  /** The built studio, for tabs that join by a link. */
  pageDirectory: string | undefined;
  deployment: string | undefined;
  builds: Builds;
  /** Resolves once the cluster before this one is gone. */
  previous: Promise<void> | undefined;
}

/** A live cluster whose owner is one tab. It outlasts that tab's reload or sleep. */
export class LiveSession {
  readonly #options: SessionOptions;
  readonly #life = new AbortController();
  /** What a tab that rejoins must be told again. */
  readonly #history: LiveEvent[] = [];
  readonly #throttle: Throttle | undefined;
  #nodes: VenueHosting | undefined;
  #tab: string | undefined;
  #faults: LiveFaults | undefined;
  #joinServer: Promise<JoinServer> | undefined;
  #socket: WebSocket | undefined;
  #absence: NodeJS.Timeout | undefined;

  constructor(options: SessionOptions) {
    this.#options = options;
    const { bytesPerSecond } = options.venue;
    this.#throttle = bytesPerSecond === undefined ? undefined : new Throttle(bytesPerSecond);
    this.join(options.socket);
    this.#start().catch((error) => this.end(error.message));
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** The socket takes the place of any earlier one, which may have died unnoticed. */
  join(socket: WebSocket): void {
    const clock: ClockEvent = { type: "clock", now: Date.now() };
    for (const event of [clock, ...this.#history]) socket.send(JSON.stringify(event));
    if (this.#life.signal.aborted) {
      socket.close();
      return;
    }
    dismiss(this.#socket, "The live cluster was joined from another tab.");
    clearTimeout(this.#absence);
    this.#socket = socket;
    if (this.#faults?.state.cut.length) this.#relay(this.#faults.state);
    this.#nodes?.notePresence?.(true);
    socket.on("message", (data: ArrayBuffer) => this.#throttle?.charge(socket, data.byteLength));
    serveKeptSocket(socket, (data) => socket === this.#socket && this.#receive(String(data)));
    socket.on("close", (code) => socket === this.#socket && this.#noteDeparture(code));
  }

  /** Resolves once none of its processes is left, nor any of those before it. */
  async end(message: string): Promise<void> {
    // There is nothing left to rejoin, only this to learn.
    if (!this.#life.signal.aborted) this.#history.length = 0;
    this.#send({ type: "ended", message });
    this.#hangUp();
    const closed = this.#joinServer?.then(
      (server) => server.close(),
      () => {},
    );
    await Promise.all([this.#nodes?.stop(), closed, this.#options.previous]);
  }

  #noteDeparture(code: number): void {
    this.#nodes?.notePresence?.(false);
    const end = () => void this.end("The live cluster was stopped, as its tab had gone.");
    if (goodbyes.includes(code)) end();
    else this.#absence = setTimeout(end, absenceLimitMillis);
  }

  #hangUp(): void {
    this.#life.abort();
    clearTimeout(this.#absence);
    this.#socket?.close();
    this.#socket = undefined;
  }

  async #start(): Promise<void> {
    const { builds, previous, venue, deployment } = this.#options;
    venue.admit?.(this);
    const { signal } = this.#life;
    const onEvent = (event: BuildEvent) => this.#send(event);
    const check = (plan: Plan) => venue.check(plan, venue.sideOf(plan));
    const built = await builds.run({ sim: false, deployment, signal, onEvent, check });
    await previous;
    if (built && !signal.aborted) await this.#host(built);
    else this.#hangUp();
  }

  async #host({ plan, images, keyring }: Built): Promise<void> {
    if (!keyring) throw new Error("These images were built without the project's keys.");
    this.#send({
      type: "keys",
      keys: images.map(({ node }) => [node, toBase64(keyring.ownerKey(node))]),
    });
    const { origin, venue, builds } = this.#options;
    await followRevoked(
      builds.root,
      this.#life.signal,
      (revoked) => this.#send({ type: "revoked", revoked }),
      // Nodes that cannot be told of a revocation must not go on as if they had been.
      ({ message }) => void this.end(message),
    );
    if (this.#life.signal.aborted) return;
    const side = venue.sideOf(plan);
    this.#tab = side.tab;
    const bytesOf = new Map(images.map(({ node, bytes }) => [node, bytes.image]));
    const nodes = venue.host({
      plan,
      folder: builds.root,
      images: bytesOf,
      browser: {
        ...side,
        origin,
        onLine: (node, network, bytes) =>
          this.#relay({ type: "line", node, network, data: toBase64(bytes) }),
        onFrame: (network, neighbour, frame) =>
          this.#relay({ type: "frame", network, neighbour, data: toBase64(frame) }),
      },
      onPeers: (up) => this.#send({ type: "peers", up }),
      onProgress: (message) => this.#send({ type: "progress", message, done: 0, total: 1 }),
      onOwner: (node, message) => this.#relay({ type: "owner", node, data: toBase64(message) }),
    });
    this.#nodes = nodes;
    nodes.signal.addEventListener("abort", () => this.end(nodes.signal.reason.message));
    await nodes.start();
    this.#faults = new LiveFaults(plan, nodes);
    nodes.notePresence?.(isOpen(this.#socket));
    // Only on the user's own machine does anything listen.
    const own = nodes instanceof HostedNodes ? nodes : undefined;
    if (own && side.invited) await this.#invite(plan, own, bytesOf);
    this.#send({
      type: "started",
      ...side,
      peers: own?.peersOf(side.tab ?? "").filter((peer) => "url" in peer) ?? [],
      serverPorts: own ? serverPortsOf(plan, side.plugged) : [],
      exports: own?.exports ?? [],
    });
  }

  async #invite(plan: Plan, nodes: HostedNodes, images: Map<string, Uint8Array>): Promise<void> {
    const onChange = () =>
      this.#send({
        type: "invitations",
        invitations: all.map((each) => {
          return { node: each.node, link: server.linkOf(each), hasJoined: each.hasJoined };
        }),
      });
    const all = [...images].flatMap(([node, image]) => {
      const host = nodes.invited.get(node);
      const onClick = (label: string) => this.#relay({ type: "click", node, label });
      return host ? new Invitation({ node, plan, image, host, onChange, onClick }) : [];
    });
    this.#life.signal.throwIfAborted();
    this.#joinServer = startJoinServer(all, this.#options.pageDirectory);
    const server = await this.#joinServer;
    onChange();
  }

  #receive(text: string): void {
    const message = readMessage(liveRequest, text);
    if (!message) {
      void this.end(
        "The tab sent something other than an owner's message, a line's bytes, a frame, a call or a fault.",
      );
      return;
    }
    if (message.type === "boards") {
      this.#nodes?.noteBoards?.(message.connected);
      return;
    }
    if (!("data" in message)) {
      void this.#faults?.inject(message).then((answer) => this.#relay(answer));
      return;
    }
    if (message.type === "call") {
      void this.#nodes?.call?.(message).then((answer) => this.#relay(answer));
      return;
    }
    const bytes = Buffer.from(message.data, "base64");
    if (message.type === "owner") this.#nodes?.sendOwner(message.node, bytes);
    else if (message.type === "line") this.#nodes?.carry(message.node, message.network, bytes);
    else this.#nodes?.sendFrame?.(this.#tab ?? "", message.network, message.neighbour, bytes);
  }

  #relay(message: Passing): void {
    sendUnlessBehind(this.#socket, message);
  }

  #send(event: Exclude<LiveEvent, Passing>): void {
    if (this.#life.signal.aborted) return;
    const last = this.#history.findIndex(({ type }) => type === event.type);
    if (lists.includes(event.type) && last >= 0) this.#history[last] = event;
    else if (event.type !== "progress") this.#history.push(event);
    if (isOpen(this.#socket)) sendOrHangUp(this.#socket, event);
  }
}
