import { checkLive, chooseTab, HostedNodes } from "@ambience/live-cluster";
import { type LiveEvent, type OwnerMessage, ownerMessage } from "@ambience/studio-api";
import type { WebSocket } from "@fastify/websocket";
import type { Builds, Built } from "./builds/builds.ts";

/** A tab with this much unread loses nodes' messages, so that it cannot fill our memory. */
const backlogLimitBytes = 16 << 20;

interface SessionOptions {
  socket: WebSocket;
  /** Of the tab's page, which the nodes then admit. */
  origin: string | undefined;
  builds: Builds;
  /** Resolves once the cluster before this one is gone. */
  previous: Promise<void> | undefined;
}

/** A live cluster that lasts as long as one tab's socket. The tab is its owner. */
export class LiveSession {
  readonly #options: SessionOptions;
  readonly #life = new AbortController();
  #nodes: HostedNodes | undefined;

  constructor(options: SessionOptions) {
    this.#options = options;
    options.socket.on("message", (data) => this.#receive(String(data)));
    options.socket.on("close", () => this.end("The tab has gone."));
    this.#start().catch((error) => this.end(error.message));
  }

  /** Resolves once none of its processes is left, nor any of those before it. */
  async end(message: string): Promise<void> {
    this.#send({ type: "ended", message });
    this.#hangUp();
    await Promise.all([this.#nodes?.stop(), this.#options.previous]);
  }

  #hangUp(): void {
    this.#life.abort();
    this.#options.socket.close();
  }

  async #start(): Promise<void> {
    const { builds, previous } = this.#options;
    const { signal } = this.#life;
    const onEvent = (event: LiveEvent) => this.#send(event);
    const built = await builds.run({ sim: false, signal, onEvent, check: checkLive });
    await previous;
    if (built && !signal.aborted) await this.#host(built);
    else this.#hangUp();
  }

  async #host({ plan, images }: Built): Promise<void> {
    const tab = chooseTab(plan);
    const nodes = new HostedNodes({
      plan,
      images: new Map(images.map(({ node, bytes }) => [node, bytes.image])),
      tab: tab === undefined ? undefined : { node: tab, origin: this.#options.origin },
      onProgress: (message) => this.#send({ type: "progress", message, done: 0, total: 1 }),
      onOwner: (node, message) => {
        if (this.#options.socket.bufferedAmount > backlogLimitBytes) return;
        this.#send({ type: "owner", node, data: Buffer.from(message).toString("base64") });
      },
    });
    this.#nodes = nodes;
    nodes.signal.addEventListener("abort", () => this.end(nodes.signal.reason.message));
    await nodes.start();
    const peers = tab === undefined ? [] : nodes.peersOf(tab).filter((peer) => "url" in peer);
    this.#send({ type: "started", tab: tab ?? null, peers });
  }

  #receive(text: string): void {
    let message: OwnerMessage;
    try {
      message = ownerMessage.parse(JSON.parse(text));
    } catch {
      void this.end("The tab sent something other than an owner's message.");
      return;
    }
    this.#nodes?.sendOwner(message.node, Buffer.from(message.data, "base64"));
  }

  #send(event: LiveEvent): void {
    if (!this.#life.signal.aborted) this.#options.socket.send(JSON.stringify(event));
  }
}
