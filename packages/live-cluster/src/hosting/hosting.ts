import type { Plan } from "@ambience/manifest-model";
import type { BrowserSide } from "@ambience/wasm-node";

export interface HostingOptions {
  /** One that `checkLive` accepts, or for confined nodes `checkConfined`. */
  plan: Plan;
  /** Each node's real image, by the node's name. */
  images: ReadonlyMap<string, Uint8Array>;
  /** The project's, for the certificates of its exports. By default, the current one. */
  folder?: string;
  /** What is left to a real tab. */
  browser?: BrowserSide & TabListener;
  /** For an agent, which starts with no nodes and is given them one by one. */
  field?: FieldOptions;
  onOwner(node: string, message: Uint8Array): void;
  onProgress?: (message: string) => void;
}

/** Of nodes that outlast this process, and whose neighbours may be on other machines. */
interface FieldOptions {
  /** The same on every machine. It admits to WebSockets, and left-out addresses derive from it. */
  admission: string;
  emulatesBoards: boolean;
  /** Where the node's storage and revoked tokens are kept. */
  folderOf(node: string): string;
  /** The other nodes go on. This one must be removed before it is given an image again. */
  onLost(node: string, reason: string): void;
}

interface TabListener {
  /** Of the tab's page. */
  origin?: string;
  /** Bytes for one of its lines whose far end is here. `carry` takes those that come back. */
  onLine(node: string, network: string, bytes: Uint8Array): void;
  /** A frame for its node, on a network that is `relayed`. */
  onFrame?(network: string, neighbour: string, frame: Uint8Array): void;
}

/** The nodes of a live cluster that are not in its owner's tab, however they run. */
export interface Hosting {
  /** Aborts on `stop`, or when a node is lost. Its reason says which. */
  readonly signal: AbortSignal;
  /** Resolves once every node is booting. Call `stop` afterwards, even if it rejects. */
  start(): Promise<void>;
  sendOwner(node: string, message: Uint8Array): void;
  /** Takes bytes from a line that starts in the browser. */
  carry(node: string, network: string, bytes: Uint8Array): void;
  /** Takes a frame from a tab's node, on a network that is `relayed`. */
  sendFrame?(node: string, network: string, neighbour: string, frame: Uint8Array): void;
  setCut(network: string, isCut: boolean): Promise<void>;
  restart(node: string): Promise<void>;
  /** Resolves once every process is gone. It may be called at any time, and more than once. */
  stop(): Promise<void>;
}
