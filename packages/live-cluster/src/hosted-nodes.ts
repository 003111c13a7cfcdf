import { randomBytes } from "node:crypto";
import { drivenNetwork, type PlannedNode, parseAddress } from "@ambience/manifest-model";
import { hostBoard, pluggedInBoard, withXBee } from "./board/board-host.ts";
import { EmulatedBoard } from "./board/emulated-board.ts";
import { machineOf } from "./board/emulation.ts";
import { isEmulated, isInBrowser } from "./browser-side.ts";
import { Lans } from "./ethernet/lans.ts";
import type { Host, HostListener, SocketHost } from "./host.ts";
import type { Hosting, HostingOptions } from "./hosting.ts";
import { InvitedHost } from "./invited-host.ts";
import { KeptFiles } from "./kept-files.ts";
import { LinuxHost } from "./linux/linux-host.ts";
import type { Admission, Peer } from "./process/messages.ts";
import { ProcessHost } from "./process/process-host.ts";
import { linkUrl } from "./process/websocket-listener.ts";
import { type ServedExport, servedAt } from "./rest/export-server.ts";
import { VmHost } from "./vm/vm-host.ts";
import { Wires } from "./wires/wires.ts";
import {
  dials,
  isBoard,
  isLinux,
  isVm,
  kindOf,
  linesOf,
  listeningLinks,
  neighboursOf,
  portOfBoard,
  xbeeOfBoard,
} from "./wiring.ts";

/** A plan's nodes as processes and emulators, with the links between them. */
export class HostedNodes implements Hosting {
  readonly #options: HostingOptions;
  readonly #admission: Admission;
  readonly #hosts = new Map<string, Host>();
  readonly #processes = new Map<string, SocketHost>();
  readonly #emulated = new Map<string, EmulatedBoard>();
  readonly #kept: KeptFiles[] = [];
  readonly #wires: Wires;
  readonly #lans: Lans;
  readonly #cut = new Set<string>();
  readonly #life = new AbortController();
  #starting: Promise<unknown> = Promise.resolve();

  constructor(options: HostingOptions) {
    this.#options = options;
    this.#admission = { secret: randomBytes(16).toString("hex"), origin: options.browser?.origin };
    this.#lans = new Lans(options.plan, this.signal);
    this.#wires = new Wires(options.plan, (node, network, bytes) => {
      if (isInBrowser(options.browser, node)) options.browser?.onLine(node, network, bytes);
      else this.#hosts.get(node)?.receiveBytes(network, bytes);
    });
  }

  get signal(): AbortSignal {
    return this.#life.signal;
  }

  async start(): Promise<void> {
    const { plan, browser } = this.#options;
    this.signal.throwIfAborted();
    const hosted = plan.nodes.filter(({ name }) => !isInBrowser(browser, name));
    for (const node of plan.nodes) this.#wires.plugIn(node, this.#listener(node).onLost);
    const vms = hosted.filter(isVm).map((node) => this.#prepareVm(node));
    await this.#lans.listen(hosted.filter((node) => isVm(node) || isEmulated(plan, node)));
    const launches = [
      ...hosted.flatMap((node) => {
        if (isVm(node)) return [];
        if (!isBoard(node)) return [this.#launchProcess(node)];
        const port = portOfBoard(plan, node);
        return port === undefined ? [] : [this.#openBoard(node, port)];
      }),
      this.#emulate(hosted.filter((node) => isEmulated(plan, node))),
    ];
    this.#starting = Promise.allSettled(launches);
    // An emulator takes seconds to start, and a call made at boot would time out meanwhile.
    await Promise.all(launches);
    for (const vm of vms) vm.boot();
    await Promise.all(vms.map(({ name }) => this.#lans.joined(name)));
    await Promise.all([...this.#processes].map(([name, host]) => host.boot(this.peersOf(name))));
    await Promise.all(hosted.map(({ name }) => this.#lans.joined(name)));
    this.signal.throwIfAborted();
  }

  /** Where a node sends its datagrams, and which WebSockets it opens. */
  peersOf(name: string): Peer[] {
    const { plan } = this.#options;
    const node = plan.nodes.find((each) => each.name === name);
    return (node?.links ?? []).flatMap(({ network }) =>
      neighboursOf(plan, name, network).flatMap((neighbour): Peer[] => {
        const board = this.#lans.addressOf(neighbour, network);
        if (board) return [{ network, node: neighbour.name, address: board, isBoard: true }];
        const endpoints = this.#processes.get(neighbour.name)?.endpoints;
        const address = endpoints?.find((endpoint) => endpoint.network === network)?.address;
        if (!node || !address) return [];
        const peer = { network, node: neighbour.name };
        if (kindOf(plan, network) === "udp") return [{ ...peer, address }];
        const url = linkUrl(address, this.#admission, name);
        return dials(node, neighbour) ? [{ ...peer, url }] : [];
      }),
    );
  }

  /** Where each export answers, once `start` has resolved. A procedure's name follows the URL. */
  get exports(): ServedExport[] {
    return [...this.#processes.values()].flatMap(({ exports = [] }) => exports.map(servedAt));
  }

  /** Those that wait for a tab to join, by name, once `start` has resolved. */
  get invited(): Map<string, InvitedHost> {
    return new Map(
      [...this.#hosts].flatMap(([name, host]) =>
        host instanceof InvitedHost ? [[name, host]] : [],
      ),
    );
  }

  /** For a test to work the board's pins and look at its peripherals. */
  emulatorOf(node: string): EmulatedBoard | undefined {
    return this.#emulated.get(node);
  }

  sendOwner(node: string, message: Uint8Array): void {
    this.#hosts.get(node)?.receiveOwner(message);
  }

  carry(node: string, network: string, bytes: Uint8Array): void {
    if (isInBrowser(this.#options.browser, node)) this.#wires.carry(node, network, bytes);
  }

  /** A network that is cut keeps its sockets and loses every frame. */
  async setCut(network: string, isCut: boolean): Promise<void> {
    const { plan, browser } = this.#options;
    const kind = kindOf(plan, network);
    const boards = plan.nodes.filter(
      (node) => kind && isBoard(node) && drivenNetwork(plan, node, kind)?.name === network,
    );
    const real = boards.filter((node) => !isEmulated(plan, node, browser?.plugged));
    if (isCut && kind !== "serial" && real.length > 1) {
      throw new Error(
        `${network} joins boards that are plugged in, so it cannot be cut from here.`,
      );
    }
    if (isCut) this.#cut.add(network);
    else this.#cut.delete(network);
    this.#lans.setCut(network, isCut);
    this.#wires.setCut([...this.#cut]);
    await Promise.all([...this.#processes.values()].map((host) => host.setCut([...this.#cut])));
    if (kind !== "radio") return;
    await Promise.all(boards.map(({ name }) => this.#emulated.get(name)?.setRadioCut(isCut)));
  }

  async restart(node: string): Promise<void> {
    this.#wires.resetModules(node);
    this.#lans.forget(node);
    await this.#hosts.get(node)?.restart();
    await this.#lans.joined(node);
  }

  async stop(): Promise<void> {
    this.#life.abort(new Error("The cluster has stopped."));
    this.#wires.close();
    const stopAll = () => Promise.all([...this.#hosts.values()].map((host) => host.stop()));
    await Promise.all([stopAll(), this.#starting.then(stopAll)]);
    for (const files of this.#kept) files.close();
  }

  async #openBoard(node: PlannedNode, port: string): Promise<void> {
    const [line] = linesOf(this.#options.plan, node);
    this.#hosts.set(node.name, hostBoard(pluggedInBoard(port), line, this.#listener(node)));
  }

  async #emulate(nodes: PlannedNode[]): Promise<void> {
    if (nodes.length === 0) return;
    const { plan, onProgress } = this.#options;
    for (const { name } of nodes) onProgress?.(`Starting ${name} in the emulator`);
    const machines = nodes.map((node) => machineOf(plan, node, this.#imageOf(node)));
    const boards = await EmulatedBoard.startTogether(machines, { onProgress, signal: this.signal });
    for (const [index, node] of nodes.entries()) {
      const board = boards[index] as EmulatedBoard;
      const listener = this.#listener(node);
      const host = hostBoard(board, linesOf(plan, node)[0], listener);
      const xbee = xbeeOfBoard(plan, node);
      this.#hosts.set(node.name, xbee ? withXBee(host, board.line("xbee"), xbee, listener) : host);
      this.#emulated.set(node.name, board);
    }
    for (const [name, board] of this.#emulated) await this.#lans.plugInBoard(name, board);
  }

  #prepareVm(node: PlannedNode): VmHost {
    const host = new VmHost(
      this.#options.plan,
      node,
      this.#imageOf(node),
      {
        ...this.#listener(node),
        onCable: (network, cable) => this.#lans.plugInVm(node.name, network, cable),
      },
      this.#keepFiles(),
    );
    this.#hosts.set(node.name, host);
    return host;
  }

  async #launchProcess(node: PlannedNode): Promise<void> {
    this.signal.throwIfAborted();
    const { plan, folder = "." } = this.#options;
    const endpoints = listeningLinks(plan, node).flatMap(({ network, kind, address: written }) => {
      const address = parseAddress(written);
      return address ? [{ network, kind, address }] : [];
    });
    const image = this.#imageOf(node);
    const lines = linesOf(plan, node);
    const exports = plan.exports.filter(({ via }) => via === node.name);
    const admission = this.#admission;
    const setup = { node: node.name, plan, folder, image, endpoints, exports, lines, admission };
    const Process = isLinux(node) ? LinuxHost : ProcessHost;
    const isInvited = this.#options.browser?.invited?.includes(node.name);
    const host = new (isInvited ? InvitedHost : Process)(
      setup,
      this.#listener(node),
      this.#keepFiles(),
    );
    this.#hosts.set(node.name, host);
    this.#processes.set(node.name, host);
    await host.listen();
    this.#lans.addHost(host.endpoints);
  }

  #keepFiles(): KeptFiles {
    const files = new KeptFiles();
    this.#kept.push(files);
    return files;
  }

  #imageOf({ name }: PlannedNode): Uint8Array {
    const image = this.#options.images.get(name);
    if (!image) throw new Error(`There is no image for node ${name}.`);
    return image;
  }

  #listener({ name }: PlannedNode): HostListener {
    const { onOwner } = this.#options;
    return {
      onOwner: (message) => onOwner(name, message),
      onBytes: (network, bytes) => this.#wires.carry(name, network, bytes),
      onLost: (reason) => this.#life.abort(new Error(`Node ${name} is gone: ${reason}.`)),
    };
  }
}
