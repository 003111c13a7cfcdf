/** What runs one node: a process of its own, or an emulator. */
export interface Host {
  receiveOwner(message: Uint8Array): void;
  receiveSerial(network: string, neighbour: string, frame: Uint8Array): void;
  /** Loses all of the node's state. Resolves once it is starting again. */
  restart(): Promise<void>;
  /** Resolves once nothing of it is left. */
  stop(): Promise<void>;
}

export interface HostListener {
  onOwner(message: Uint8Array): void;
  onSerial(network: string, frame: Uint8Array): void;
  /** It ended without being asked to. */
  onLost(reason: string): void;
}
