import { delay, messageOf } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import type {
  AnswerEvent,
  ClickEvent,
  FaultsEvent,
  ImageSummary,
  LiveEvent,
  LiveRequest,
  LiveStart,
  OwnerKeys,
  Relayed,
  RevokedEvent,
} from "@ambience/studio-api";
import {
  BrowserWiring,
  isOpen,
  KeptSocket,
  Links,
  LiveNode,
  LiveOwner,
  type StandingFaults,
  WebSocketLink,
} from "@ambience/wasm-node";
import { SeatLink } from "../../mesh/seat-link.ts";
import { openSocket } from "../../server.ts";
import { fromBase64, toBase64 } from "./base64.ts";
import { loadImages } from "./images.ts";
import { LiveFaults } from "./live-faults.ts";
import { memories } from "./memories.ts";
import type { PortBytes, PortNews } from "./port-traffic.ts";
import type { Reporting } from "./reporting.ts";
import type { Running } from "./reports.ts";

/** How a live cluster is getting on. It is `ready` once all but plugged-in boards have answered. */
export type LiveNews =
  | Exclude<LiveEvent, Relayed | FaultsEvent | OwnerKeys | RevokedEvent | ClickEvent | AnswerEvent>
  | { type: "ready" }
  | { type: "faults"; faults: StandingFaults }
  | { type: "refused"; message: string };

/** Names a cluster, which is either to be started or running already. */
export interface Ticket {
  key: string;
  how: "start" | "rejoin";
  /** The boards that are on this tab's serial ports, for a cluster that is to be started. */
  plugged: string[];
  /** The `browser` nodes that it leaves to other tabs, likewise. */
  invited: string[];
  deployment: string;
}

type Watch = Reporting["watchLive"];

/** About ten seconds of refusals. */
const maxFailedDials = 15;
/** How long a result waits for other nodes' reports of the calls that it caused. */
const stragglerMillis = 300;

/** Has the server start the cluster, runs this tab's own node in it, and owns every node. */
export class LiveCluster implements Running {
  readonly #socket: KeptSocket;
  readonly #links = new Links((...frame) => this.#tab?.node.receiveFrame(...frame));
  readonly #ports: MessagePort;
  readonly #watch: Watch;
  readonly #onNews: (news: LiveNews) => void;
  readonly #faults = new LiveFaults((faults) => this.#onNews({ type: "faults", faults }));
  readonly #seat = new SeatLink((request) => this.#relay(request));
  #built: { plan: Plan; images: ImageSummary[] } | undefined;
  readonly #images = new Map<string, Uint8Array>();
  #ownerKeys = new Map<string, Uint8Array>();
  #owner: LiveOwner | undefined;
  #onCut: ((networks: string[]) => void) | undefined;
  #tab: { name: string; node: LiveNode } | undefined;
  #wiring: BrowserWiring | undefined;
  #side: LiveStart | undefined;
  readonly #heard = new Set<LiveEvent["type"]>();
  #stopped = false;

  constructor(
    { key, how, plugged, invited, deployment }: Ticket,
    ports: MessagePort,
    watch: Watch,
    onNews: (news: LiveNews) => void,
  ) {
    this.#watch = watch;
    this.#onNews = onNews;
    this.#ports = ports;
    let next = how;
    const choices = [
      ["deployment", deployment],
      ...plugged.map((node) => ["plugged", node]),
      ...invited.map((node) => ["invited", node]),
    ];
    this.#socket = new KeptSocket({
      connect: () => openSocket(`/api/live?${new URLSearchParams([[next, key], ...choices])}`),
      onMessage: (data) => this.#receive(JSON.parse(String(data))),
      onLost: (failures) => {
        next = "rejoin";
        if (failures >= maxFailedDials)
          this.#end("The connection to the studio's server was lost.");
      },
    });
  }

  micros(): undefined {}

  call: Running["call"] = async (request) => {
    if (!this.#owner) throw new Error("The cluster has not started.");
    // The owner's channel does not retry, and a tab that has just woken is still dialling.
    if (!isOpen(this.#socket.current)) await this.#hearFromAll();
    const plan = this.#built?.plan;
    const home = plan?.instances.find(({ name }) => name === request.instance)?.node;
    if (plan && this.#isAnothers(home)) return this.#seat.call(plan, request);
    const outcome = await this.#owner.call(request);
    // Each channel keeps its order, so a node that has answered has told all it had to tell.
    const patience = delay(stragglerMillis);
    await Promise.race([this.#hearFromAll().catch(() => {}), patience]);
    return outcome;
  };

  act: Running["act"] = async (action) => {
    if (!this.#owner || !this.#wiring) throw new Error("The cluster has not started.");
    if (!isOpen(this.#socket.current)) await this.#hearFromAll();
    const group = action.type === "crash" && action.group;
    const home = this.#built?.plan.groups.find(({ name }) => name === group)?.node;
    if (this.#isAnothers(action.type === "restart" ? action.node : home)) {
      throw new Error("That is not on your seat. Break it in the simulator.");
    }
    if (action.type === "crash") await this.#owner.crash(action.group);
    else if (action.type === "restart") await this.#restart(action.node);
    else if ((action.type === "cut" || action.type === "heal") && !action.at) {
      this.#relay({ type: action.type, network: action.network });
    } else throw new Error("That works only in the simulator.");
  };

  metrics: Running["metrics"] = async () => (await this.#owner?.metrics()) ?? [];

  devices: Running["devices"] = () => {
    const tab = this.#tab;
    const panel = tab && this.#panelOf(tab.name);
    return new Map(tab && panel ? [[panel, tab.node.screen.state()]] : []);
  };

  stop(): void {
    this.#stopped = true;
    this.#socket.close();
    this.#ports.close();
    this.#links.close();
    this.#tab?.node.stop();
    this.#owner?.close();
  }

  /** A seat in a class mesh has the keys of its own nodes alone. */
  #isAnothers(node: string | undefined): boolean {
    return node !== undefined && !this.#ownerKeys.has(node);
  }

  #panelOf(name: string): string | undefined {
    const { instances = [] } = this.#built?.plan ?? {};
    return instances.find(({ node, device }) => node === name && device?.kind === "panel")?.name;
  }

  /** A tab that has only joined is no owner, and so cannot make this call itself. */
  #click({ node, label }: ClickEvent): void {
    const instance = this.#panelOf(node);
    // It may have left meanwhile.
    if (instance)
      this.#owner?.call({ instance, procedure: "click", with: { label } }).catch(() => {});
  }

  async #restart(node: string): Promise<void> {
    const tab = this.#tab;
    this.#faults.noteStrike("restarted", node);
    await this.#owner?.restarted(node, () =>
      node === tab?.name ? tab.node.restart() : this.#relay({ type: "restart", node }),
    );
  }

  #end(message: string): void {
    if (!this.#stopped) this.#onNews({ type: "ended", message });
    this.stop();
  }

  #receive(event: LiveEvent): void {
    if (this.#stopped) return;
    if (event.type === "owner") {
      this.#owner?.receive(event.node, fromBase64(event.data));
      return;
    }
    if (event.type === "line") {
      this.#wiring?.deliver(event.node, event.network, fromBase64(event.data));
      return;
    }
    if (event.type === "frame") {
      this.#wiring?.deliverFrame(event.network, event.neighbour, fromBase64(event.data));
      return;
    }
    if (event.type === "answer") {
      this.#seat.noteAnswer(event);
      return;
    }
    if (event.type === "peers") {
      this.#seat.notePeers(event.up);
      this.#onNews(event);
      return;
    }
    if (event.type === "keys") {
      this.#ownerKeys = new Map(event.keys.map(([node, key]) => [node, fromBase64(key)]));
      return;
    }
    if (event.type === "revoked") {
      void this.#owner?.keepRevoked(event.revoked);
      return;
    }
    if (event.type === "invitations") {
      for (const { node, hasJoined } of event.invitations)
        this.#owner?.[hasJoined ? "plugIn" : "unplug"](node);
      this.#onNews(event);
      return;
    }
    if (event.type === "click") {
      this.#click(event);
      return;
    }
    if (event.type === "faults") {
      this.#links.cut = event.cut;
      this.#faults.noteCut(event.cut);
      this.#onCut?.(event.cut);
      if (event.refusal) this.#onNews({ type: "refused", message: event.refusal });
      return;
    }
    // The server tells each new connection of the cluster, which this may know of already.
    if (event.type !== "progress" && this.#heard.has(event.type)) return;
    this.#heard.add(event.type);
    this.#onNews(event);
    if (event.type === "built") this.#noteBuilt(event);
    else if (event.type === "started") this.#join(event).catch((e) => this.#end(messageOf(e)));
    else if (event.type !== "progress") this.stop();
  }

  #noteBuilt({ plan, images }: Extract<LiveEvent, { type: "built" }>): void {
    this.#built = { plan, images };
    const send = (node: string, message: Uint8Array) => {
      // Until the cluster has started, it is not known whose each node is. The owner asks again.
      if (!this.#side) return;
      if (node === this.#side.tab) this.#tab?.node.receiveOwner(message);
      else if (this.#side.plugged.includes(node)) this.#wiring?.sendOwner(node, message);
      else this.#relay({ type: "owner", node, data: toBase64(message) });
    };
    const { onCut, ...watching } = this.#watch(plan);
    this.#onCut = onCut;
    this.#owner = new LiveOwner({
      plan,
      ownerKey: (node) => this.#ownerKeys.get(node),
      send,
      images: this.#images,
      ...watching,
      onEvent: (event) => {
        if (event.type === "crashed") this.#faults.noteStrike("crashed", event.group);
        watching.onEvent(event);
      },
    });
  }

  #relay(message: LiveRequest): void {
    const socket = this.#socket.current;
    if (isOpen(socket)) socket.send(JSON.stringify(message));
  }

  #wire(side: LiveStart): void {
    this.#side = side;
    for (const { name } of this.#built?.plan.nodes ?? []) {
      if (side.plugged.includes(name) || this.#isAnothers(name)) this.#owner?.unplug(name);
    }
    this.#wiring = new BrowserWiring({
      side,
      links: this.#links,
      toPort: (plug, bytes) =>
        this.#ports.postMessage({ type: "bytes", plug, bytes } satisfies PortBytes),
      toServer: (node, network, bytes) =>
        this.#relay({ type: "line", node, network, data: toBase64(bytes) }),
      frameToServer: (network, neighbour, frame) =>
        this.#relay({ type: "frame", network, neighbour, data: toBase64(frame) }),
      onOwner: (node, message) => this.#owner?.receive(node, message),
    });
    this.#ports.onmessage = ({ data }) => this.#notePort(data);
  }

  #notePort(news: PortNews): void {
    const { node, network } = news.plug;
    if (news.type === "bytes") this.#wiring?.fromPort(news.plug, news.bytes);
    else if (network === undefined) {
      this.#owner?.[news.type === "connected" ? "plugIn" : "unplug"](node);
      this.#seat.noteBoard(node, news.type === "connected");
    } else if (news.type === "connected") this.#wiring?.plugInModule(network);
  }

  async #join(start: LiveStart): Promise<void> {
    const { tab, peers } = start;
    this.#wire(start);
    if (!this.#built) throw new Error("The server started a cluster that it had not built.");
    const { plan, images } = this.#built;
    for (const [name, image] of await loadImages(images)) {
      // The others are wanted for their line tables.
      this.#images.set(name, image);
      if (name !== tab) continue;
      const node = await LiveNode.start({
        plan,
        image,
        memories,
        sendFrame: (...frame) => this.#links.send(...frame),
        sendOwner: (message) => this.#owner?.receive(name, message),
      });
      if (this.#stopped) return node.stop();
      this.#tab = { name, node };
      for (const network of new Set(peers.map((peer) => peer.network))) {
        const link = this.#links.add(network, (receive) => new WebSocketLink(receive));
        for (const peer of peers.filter((each) => each.network === network)) {
          link.dial(peer.node, () => new WebSocket(peer.url));
        }
      }
    }
    await this.#hearFromAll();
    this.#onNews({ type: "ready" });
  }

  async #hearFromAll(): Promise<void> {
    await this.#owner?.wait(0);
  }
}
