import { delay, messageOf } from "@ambience/basics";
import type { Plan } from "@ambience/manifest-model";
import type {
  BuildEvent,
  ClickEvent,
  FaultsEvent,
  ImageSummary,
  LiveEvent,
  LiveStart,
} from "@ambience/studio-api";
import { LiveOwner, type StandingFaults } from "@ambience/wasm-node";
import { clockShowing } from "../../../clock.ts";
import { fromBase64 } from "../base64.ts";
import { loadImages } from "../images.ts";
import type { Reporting } from "../reporting.ts";
import type { Running } from "../reports.ts";
import { FaultLedger } from "./fault-ledger.ts";
import { LiveConnection, type Ticket } from "./live-connection.ts";
import { SeatLink } from "./seat-link.ts";
import { TabSide } from "./tab-side.ts";

type Stage = BuildEvent | Extract<LiveEvent, { type: "started" | "ended" }>;

/** How a live cluster is getting on. It is `ready` once all but plugged-in boards have answered. */
export type LiveNews =
  | Stage
  | Extract<LiveEvent, { type: "invitations" | "peers" }>
  | { type: "ready" }
  | { type: "faults"; faults: StandingFaults }
  | { type: "refused"; message: string };

type Watch = Reporting["watchLive"];

/** How long a result waits for other nodes' reports of the calls that it caused. */
const stragglerMillis = 300;

/** Has the server start the cluster, joins it with this tab's side, and owns every node. */
export class LiveCluster implements Running {
  readonly #server: LiveConnection;
  readonly #tab: TabSide;
  readonly #watch: Watch;
  readonly #onNews: (news: LiveNews) => void;
  readonly #faults = new FaultLedger((faults) => this.#onNews({ type: "faults", faults }));
  readonly #seat = new SeatLink((request) => this.#server.send(request));
  #built: { plan: Plan; images: ImageSummary[] } | undefined;
  readonly #images = new Map<string, Uint8Array>();
  #ownerKeys = new Map<string, Uint8Array>();
  #owner: LiveOwner | undefined;
  #onCut: ((networks: string[]) => void) | undefined;
  readonly #heard = new Set<Stage["type"]>();
  #serverClock = Date.now;
  #stopped = false;

  constructor(ticket: Ticket, ports: MessagePort, watch: Watch, onNews: (news: LiveNews) => void) {
    this.#watch = watch;
    this.#onNews = onNews;
    this.#tab = new TabSide({
      ports,
      toServer: (request) => this.#server.send(request),
      toOwner: (node, message) => this.#owner?.receive(node, message),
      onBoard: (node, isConnected) => {
        this.#notePresence(node, isConnected);
        this.#seat.noteBoard(node, isConnected);
      },
    });
    this.#server = new LiveConnection(
      ticket,
      (event) => this.#stopped || this.#receive(event),
      () => this.#end("The connection to the studio's server was lost."),
    );
  }

  micros(): undefined {}

  call: Running["call"] = async (request) => {
    if (!this.#owner) throw new Error("The cluster has not started.");
    // The owner's channel does not retry, and a tab that has just woken is still dialling.
    if (!this.#server.isOpen) await this.#hearFromAll();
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
    if (!this.#owner || !this.#tab.isWired) throw new Error("The cluster has not started.");
    if (!this.#server.isOpen) await this.#hearFromAll();
    const group = action.type === "crash" && action.group;
    const home = this.#built?.plan.groups.find(({ name }) => name === group)?.node;
    if (this.#isAnothers(action.type === "restart" ? action.node : home)) {
      throw new Error("That is not on your seat. Break it in the simulator.");
    }
    if (action.type === "crash") await this.#owner.crash(action.group);
    else if (action.type === "restart") await this.#restart(action.node);
    else if ((action.type === "cut" || action.type === "heal") && !action.at) {
      this.#server.send({ type: action.type, network: action.network });
    } else throw new Error("That works only in the simulator.");
  };

  metrics: Running["metrics"] = async () => (await this.#owner?.metrics()) ?? [];

  devices: Running["devices"] = () => {
    const tab = this.#tab.own;
    const panel = tab && this.#panelOf(tab.name);
    return new Map(tab && panel ? [[panel, tab.node.screen.state()]] : []);
  };

  stop(): void {
    this.#stopped = true;
    this.#server.close();
    this.#tab.stop();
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
    if (instance) {
      this.#owner?.call({ instance, procedure: "click", with: { label } }).catch(() => {});
    }
  }

  async #restart(node: string): Promise<void> {
    const tab = this.#tab.own;
    this.#faults.noteStrike("restarted", node);
    await this.#owner?.restarted(node, () =>
      node === tab?.name ? tab.node.restart() : this.#server.send({ type: "restart", node }),
    );
  }

  #end(message: string): void {
    if (!this.#stopped) this.#onNews({ type: "ended", message });
    this.stop();
  }

  #receive(event: LiveEvent): void {
    switch (event.type) {
      case "clock":
        this.#serverClock = clockShowing(event.now);
        break;
      case "owner":
        this.#owner?.receive(event.node, fromBase64(event.data));
        break;
      case "line":
      case "frame":
        this.#tab.fromServer(event);
        break;
      case "answer":
        this.#seat.noteAnswer(event);
        break;
      case "peers":
        this.#seat.notePeers(event.up);
        this.#onNews(event);
        break;
      case "keys":
        this.#ownerKeys = new Map(event.keys.map(([node, key]) => [node, fromBase64(key)]));
        break;
      case "revoked":
        void this.#owner?.keepRevoked(event.revoked);
        break;
      case "invitations":
        for (const { node, hasJoined } of event.invitations) this.#notePresence(node, hasJoined);
        this.#onNews(event);
        break;
      case "click":
        this.#click(event);
        break;
      case "faults":
        this.#noteFaults(event);
        break;
      default:
        this.#noteStage(event);
    }
  }

  #notePresence(node: string, isThere: boolean): void {
    if (isThere) this.#owner?.plugIn(node);
    else this.#owner?.unplug(node);
  }

  #noteFaults({ cut, refusal }: FaultsEvent): void {
    this.#tab.noteCut(cut);
    this.#faults.noteCut(cut);
    this.#onCut?.(cut);
    if (refusal) this.#onNews({ type: "refused", message: refusal });
  }

  #noteStage(event: Stage): void {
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
    const { onCut, ...watching } = this.#watch(plan);
    this.#onCut = onCut;
    this.#owner = new LiveOwner({
      plan,
      ownerKey: (node) => this.#ownerKeys.get(node),
      send: (node, message) => this.#tab.fromOwner(node, message),
      images: this.#images,
      unixSeconds: () => this.#serverClock() / 1000,
      ...watching,
      onEvent: (event) => {
        if (event.type === "crashed") this.#faults.noteStrike("crashed", event.group);
        watching.onEvent(event);
      },
    });
  }

  async #join(start: LiveStart): Promise<void> {
    if (!this.#built) throw new Error("The server started a cluster that it had not built.");
    const { plan, images } = this.#built;
    for (const { name } of plan.nodes) {
      if (start.plugged.includes(name) || this.#isAnothers(name)) this.#owner?.unplug(name);
    }
    this.#tab.wire(start);
    // The owner wants every node's, for its line table.
    for (const [name, image] of await loadImages(images)) this.#images.set(name, image);
    await this.#tab.boot(plan, this.#images);
    await this.#hearFromAll();
    this.#onNews({ type: "ready" });
  }

  async #hearFromAll(): Promise<void> {
    await this.#owner?.wait(0);
  }
}
