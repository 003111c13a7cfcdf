import { Socket } from "node:net";
import { Links, LiveNode, type Replacement, SerialLink, XBeeLink } from "@ambience/wasm-node";
import { revokedBacking } from "../files/revoked-file.ts";
import { fileBacking } from "../files/storage-file.ts";
import { firstLineDescriptor, revokedDescriptor, storageDescriptor } from "../hosting/child.ts";
import { ExportServers } from "../rest/export-server.ts";
import { importClient } from "../rest/import-client.ts";
import { byteStreamOf } from "../wires/byte-stream.ts";
import { kindOf, neighboursOf } from "../wiring.ts";
import type { Listening, NextSetup, NodeSetup, Peer } from "./messages.ts";
import { Sockets } from "./sockets.ts";

/** A wasm node with its links. */
export class LinkedNode {
  readonly links = new Links((...frame) => this.#node?.receiveFrame(...frame));
  readonly #sendOwner: (message: Uint8Array) => void;
  readonly #sockets: Sockets;
  readonly #exports: ExportServers;
  #setup: NodeSetup;
  #peers: Peer[] = [];
  #serveImport: ReturnType<typeof importClient>;
  #node: LiveNode | undefined;

  constructor(setup: NodeSetup, sendOwner: (message: Uint8Array) => void) {
    this.#setup = setup;
    this.#sendOwner = sendOwner;
    this.#sockets = new Sockets(setup, this.links);
    this.#exports = new ExportServers(
      async (call) => this.#node?.callAsGuest(call) ?? { ok: false, error: "busy" },
    );
    this.#serveImport = importClient(setup.plan);
    for (const [index, network] of setup.lines.entries()) {
      this.#openLine(network, firstLineDescriptor + index);
    }
  }

  /** With the ports that were assigned, once `listen` has resolved. */
  get listening(): Listening {
    const { endpoints, exports } = this.#setup;
    return { endpoints, exports };
  }

  async listen(): Promise<void> {
    await this.#open(this.#setup, []);
    this.#exports.serve(this.#setup);
  }

  async boot(peers: Peer[]): Promise<void> {
    this.#peers = peers;
    this.#sockets.meet(peers);
    this.#node = await LiveNode.start({
      plan: this.#setup.plan,
      image: this.#setup.image,
      sendFrame: (...frame) => this.links.send(...frame),
      sendOwner: this.#sendOwner,
      serveImport: (call) => this.#serveImport(call),
      storage: fileBacking(storageDescriptor(this.#setup.lines)),
      revoked: revokedBacking(revokedDescriptor(this.#setup.lines)),
    });
  }

  /**
   * New sockets open first, and old ones close last, as calls may be under way on both. If it rejects,
   * the node has its earlier image and sockets.
   */
  async replace(
    changes: NextSetup,
    peers: Peer[],
    drain: () => Promise<void>,
  ): Promise<Replacement> {
    const node = this.#node;
    if (!node) throw new Error("it has not booted yet");
    const next = { ...this.#setup, ...changes };
    const onSwitch = () => {
      this.#serveImport = importClient(next.plan);
      this.#exports.serve(next);
    };
    try {
      await this.#open(next, peers);
      const how = await node.replace({ ...next, drain, onSwitch });
      [this.#setup, this.#peers] = [next, peers];
      return how;
    } catch (error) {
      await this.#open(this.#setup, this.#peers);
      this.#exports.serve(this.#setup);
      throw error;
    } finally {
      this.#sockets.keepOnly(this.#setup);
    }
  }

  receiveOwner(message: Uint8Array): void {
    this.#node?.receiveOwner(message);
  }

  async #open(setup: NodeSetup, peers: Peer[]): Promise<void> {
    await this.#sockets.listen(setup);
    await this.#exports.listen(setup);
    this.#sockets.meet(peers);
  }

  #openLine(network: string, fd: number): void {
    const { plan, node } = this.#setup;
    const stream = byteStreamOf(new Socket({ fd }));
    const neighbours = neighboursOf(plan, node, network).map(({ name }) => name);
    this.links.add(network, (receive) =>
      kindOf(plan, network) === "xbee"
        ? new XBeeLink(stream, node, neighbours, receive)
        : new SerialLink(stream, neighbours[0] ?? "", receive),
    );
  }
}
