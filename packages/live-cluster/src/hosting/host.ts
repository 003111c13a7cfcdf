import type { Plan, PlannedExport } from "@ambience/manifest-model";
import type { Endpoint, Peer } from "../process/messages.ts";

/** What a node is to run next. The image was built from the plan. */
export interface NodeVersion {
  plan: Plan;
  image: Uint8Array;
}

export interface Replacement extends NodeVersion {
  /** For a host that must restart its node. Resolves once that would cut no call short. */
  drain(): Promise<void>;
  /** For a wasm node, whose sockets can change as it runs. By default, those that it has. */
  endpoints?: Endpoint[];
}

/** What runs one node: a process of its own, a VM or a board. */
export interface Host {
  receiveOwner(message: Uint8Array): void;
  /** From the node's serial line or XBee module on that network. */
  receiveBytes(network: string, bytes: Uint8Array): void;
  /** Loses all of the node's state. Resolves once it is starting again. */
  restart(): Promise<void>;
  /**
   * Runs another image, as gently as the platform allows, and resolves once that is starting. The
   * node keeps its `fittingsOf`: for other ones it gets another host.
   * If it rejects, the node may still be given its earlier image.
   */
  replace?(next: Replacement, peers: Peer[]): Promise<unknown>;
  /** Resolves once nothing of it is left. */
  stop(): Promise<void>;
}

/** A host with sockets, which its neighbours must know of before any of them boots. */
export interface SocketHost extends Host {
  /** Settles the node's addresses. Its kernel does not run until `boot`. */
  listen(): Promise<void>;
  /** With the ports that were assigned, once `listen` has resolved. */
  readonly endpoints: readonly Endpoint[];
  /** Likewise. Only a `nodejs` node has any. */
  readonly exports?: readonly PlannedExport[];
  boot(peers: Peer[]): Promise<void>;
  /** Frames on these networks are dropped, through restarts too. */
  setCut(networks: string[]): Promise<void>;
}

export interface HostListener {
  onOwner(message: Uint8Array): void;
  onBytes(network: string, bytes: Uint8Array): void;
  /** It ended without being asked to. */
  onLost(reason: string): void;
}
