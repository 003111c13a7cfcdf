import { randomBytes } from "node:crypto";
import {
  drivenNetwork,
  isBoard,
  isVm,
  type Plan,
  type PlannedNode,
} from "@ambience/manifest-model";
import type { EmulatedBoard } from "../board/emulated-board.ts";
import { Emulator } from "../board/emulator.ts";
import { isEmulated, isInBrowser } from "../browser-side.ts";
import { Lans } from "../ethernet/lans.ts";
import type { Peer } from "../process/messages.ts";
import { type ServedExport, servedAt } from "../rest/export-server.ts";
import { Wires } from "../wires/wires.ts";
import { kindOf, nodeOf } from "../wiring.ts";
import { Addresses } from "./addresses.ts";
import { stayDown } from "./downtime.ts";
import { fittingsOf } from "./fittings.ts";
import type { NodeVersion, Replacement } from "./host.ts";
import type { Hosting, HostingOptions } from "./hosting.ts";
import { InvitedHost } from "./invited-host.ts";
import { type Boot, prepare } from "./launching.ts";
import { type Placed, Residents } from "./residents.ts";

/** Nodes as processes and emulators, with the links between them. */
export class HostedNodes implements Hosting {
  readonly #options: HostingOptions;
  readonly #addresses: Addresses;
  readonly #residents: Residents;
  readonly #emulator: Emulator;
  readonly #wires: Wires;
  readonly #lans: Lans;
  readonly #cut = new Set<string>();
  readonly #life = new AbortController();
  /** What may still be making a host. */
  readonly #launches = new Set<Promise<unknown>>();

  constructor(options: HostingOptions) {
    const { browser, field, onProgress } = options;
    const secret = field?.admission ?? randomBytes(16).toString("hex");
    const admission = { secret, origin: browser?.origin };
    this.#options = options;
    this.#addresses = new Addresses({
      salt: secret,
      admission,
      isInField: field !== undefined,
      isEmulated: (plan, node) => this.#isEmulated(plan, node),
    });
    this.#lans = new Lans(this.#addresses, this.signal);
    this.#wires = new Wires((node, network, bytes) => {
      if (isInBrowser(browser, node)) browser?.onLine(node, network, bytes);
      else this.#residents.get(node)?.host.receiveBytes(network, bytes);
    });
    const endAll = (node: string, reason: string) =>
      this.#life.abort(new Error(`Node ${node} is gone: ${reason}.`));
    const links = { admission, wires: this.#wires, lans: this.#lans };
    this.#residents = new Residents({ ...options, ...links, onLost: field?.onLost ?? endAll });
    this.#emulator = new Emulator({
      signal: this.signal,
      onProgress,
      onEnding: async (boards) => {
        await Promise.all(boards.map((board) => this.#residents.release(board)));
      },
      onStarted: (flashed, board) => this.#takeIn(flashed, board),
    });
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  async start(): Promise<void> {
    const { plan, images, browser } = this.#options;
    this.signal.throwIfAborted();
    const hosted = plan.nodes.filter(({ name }) => !isInBrowser(browser, name));
    for (const node of plan.nodes) {
      if (!hosted.includes(node)) this.#residents.plugIn({ plan, node });
    }
    // An emulator takes seconds to start, and a call made at boot would time out meanwhile.
    const boots = await Promise.all(
      hosted.map((node) =>
        this.#tracked(this.#prepare({ plan, node }, images.get(node.name), true)),
      ),
    );
    // So would a call to a card that has no address yet.
    const bootAll = (areVms: boolean) =>
      Promise.all(hosted.map((node, index) => isVm(node) === areVms && boots[index]?.()));
    await bootAll(true);
    await bootAll(false);
    this.signal.throwIfAborted();
  }

  /**
   * Has the node run this image, whether or not it is here yet, and resolves once that is starting.
   * Another image for an emulated board restarts them all. Give a node one change at a time.
   */
  replace(name: string, next: Replacement): Promise<void> {
    return this.#tracked(this.#replace(placedIn(next.plan, name), next));
  }

  /** For a board that is updated through the mesh. Give the image once the board runs it. */
  follow(name: string, { plan, image }: Pick<NodeVersion, "plan"> & Partial<NodeVersion>): void {
    const placed = placedIn(plan, name);
    if (image) this.#emulator.follow({ ...placed, image });
    this.#lans.meet(plan);
    Object.assign(this.#residents.get(name) ?? {}, placed);
  }

  /** Stops the node at once. It finds its storage again if it comes back. */
  async remove(name: string): Promise<void> {
    const wasHere = this.has(name);
    if (this.#emulator.has(name)) await this.#tracked(this.#emulator.remove(name));
    await this.#residents.release(name);
    this.#residents.closeFiles(name);
    await this.#lans.remove(name);
    if (wasHere) await stayDown();
  }

  has(node: string): boolean {
    return this.#residents.get(node) !== undefined;
  }

  /** Where a node of the first plan sends its datagrams, and which WebSockets it opens. */
  peersOf(name: string): Peer[] {
    const { plan } = this.#options;
    const node = plan.nodes.find((each) => each.name === name);
    return node ? this.#addresses.peersOf(plan, node) : [];
  }

  /** Where each export answers, once `start` has resolved. A procedure's name follows the URL. */
  get exports(): ServedExport[] {
    return this.#residents.all.flatMap(({ node }) => this.exportsOf(node.name));
  }

  exportsOf(node: string): ServedExport[] {
    return this.#residents.get(node)?.sockets?.exports?.map(servedAt) ?? [];
  }

  /** Those that wait for a tab to join, by name, once `start` has resolved. */
  get invited(): Map<string, InvitedHost> {
    return new Map(
      this.#residents.all.flatMap(({ node, host }) =>
        host instanceof InvitedHost ? [[node.name, host]] : [],
      ),
    );
  }

  /** For a test to work the board's pins and look at its peripherals. */
  emulatorOf(node: string): EmulatedBoard | undefined {
    return this.#emulator.boardOf(node);
  }

  sendOwner(node: string, message: Uint8Array): void {
    this.#residents.get(node)?.host.receiveOwner(message);
  }

  carry(node: string, network: string, bytes: Uint8Array): void {
    if (isInBrowser(this.#options.browser, node)) this.#wires.carry(node, network, bytes);
  }

  /** A network that is cut keeps its sockets and loses every frame. */
  async setCut(network: string, isCut: boolean): Promise<void> {
    const plans = [this.#options.plan, ...this.#residents.all.map(({ plan }) => plan)];
    const plan = plans.findLast((each) => kindOf(each, network)) ?? this.#options.plan;
    const kind = kindOf(plan, network);
    const boards = plan.nodes.filter(
      (node) => kind && isBoard(node) && drivenNetwork(plan, node, kind)?.name === network,
    );
    const real = boards.filter((node) => !this.#isEmulated(plan, node));
    if (isCut && kind !== "serial" && real.length > 1) {
      throw new Error(
        `${network} joins boards that are plugged in, so it cannot be cut from here.`,
      );
    }
    if (isCut) this.#cut.add(network);
    else this.#cut.delete(network);
    this.#lans.setCut([...this.#cut]);
    this.#wires.setCut([...this.#cut]);
    await Promise.all(this.#residents.all.map(({ sockets }) => sockets?.setCut([...this.#cut])));
    if (kind !== "radio") return;
    await Promise.all(boards.map(({ name }) => this.emulatorOf(name)?.setRadioCut(isCut)));
  }

  async restart(node: string): Promise<void> {
    this.#wires.resetModules(node);
    this.#lans.forget(node);
    await this.#residents.get(node)?.host.restart();
    await this.#lans.joined(node);
  }

  async stop(): Promise<void> {
    this.#life.abort(new Error("The cluster has stopped."));
    const stopAll = () => this.#residents.releaseAll();
    await Promise.all([stopAll(), Promise.allSettled(this.#launches).then(stopAll)]);
    this.#residents.closeFiles();
  }

  async #replace(placed: Placed, next: Replacement): Promise<void> {
    const { plan, node } = placed;
    const resident = this.#residents.get(node.name);
    const fits = resident && fittingsOf(resident.plan, resident.node) === fittingsOf(plan, node);
    if (fits && isBoard(node) && !this.#emulator.needsFlashing(node.name, next.image)) {
      return this.follow(node.name, next);
    }
    if (fits && resident.host.replace) {
      this.#lans.meet(plan);
      const endpoints = this.#addresses.endpointsOf(plan, node, false);
      await resident.host.replace({ ...next, endpoints }, this.#addresses.peersOf(plan, node));
      Object.assign(resident, placed);
      return this.#lans.joined(node.name);
    }
    if (resident && !isBoard(resident.node)) await next.drain();
    // The emulator stops its own boards, and all at once.
    if (!this.#emulator.has(node.name) || !this.#isEmulated(plan, node)) {
      await this.remove(node.name);
    }
    try {
      await (await this.#prepare(placed, next.image, false))();
    } catch (error) {
      await this.remove(node.name);
      throw error;
    }
  }

  async #prepare(
    placed: Placed,
    image: Uint8Array | undefined,
    picksPorts: boolean,
  ): Promise<Boot> {
    this.signal.throwIfAborted();
    return prepare(placed, image, {
      addresses: this.#addresses,
      residents: this.#residents,
      emulator: this.#emulator,
      lans: this.#lans,
      cut: this.#cut,
      picksPorts,
    });
  }

  async #takeIn(placed: Placed, board: EmulatedBoard): Promise<void> {
    this.#residents.addEmulatedBoard(placed, board);
    // A new emulator has every radio in range.
    const radio = drivenNetwork(placed.plan, placed.node, "radio");
    if (radio && this.#cut.has(radio.name)) await board.setRadioCut(true);
    await this.#lans.plugInBoard(placed.node.name, board);
  }

  #tracked<T>(launch: Promise<T>): Promise<T> {
    this.#launches.add(launch);
    return launch.finally(() => this.#launches.delete(launch));
  }

  #isEmulated(plan: Plan, node: PlannedNode): boolean {
    const { browser, field } = this.#options;
    return field?.emulatesBoards !== false && isEmulated(plan, node, browser?.plugged);
  }
}

const placedIn = (plan: Plan, name: string): Placed => ({ plan, node: nodeOf(plan, name) });
