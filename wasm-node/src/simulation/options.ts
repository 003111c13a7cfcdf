import type { Value } from "@ambience/lidl-lang";
import type { FaultStep, Plan } from "@ambience/manifest-model";
import type { NodeEvent } from "../cluster.ts";
import type { MemoryPool } from "../host/memory-pool.ts";
import type { SentFrame } from "./networks.ts";

export const DEFAULT_SEED = 1;

/** What a device now does to the world, as `Twins.outputOf` gives it. */
interface DeviceOutput {
  micros: number;
  device: string;
  output: Value;
}

export interface SimulationOptions {
  plan: Plan;
  /** Each node's wasm image, by the node's name. */
  images: ReadonlyMap<string, Uint8Array>;
  /** The same seed and the same requests give the same run. */
  seed?: number;
  /** If false, no node is told the time, and so all refuse tokens that expire. */
  tellsTime?: boolean;
  /** A browser has few, so its simulations share one pool. Its size does not show in the run. */
  memories?: MemoryPool;
  /** An event's `micros` is the simulation's time, which a restart does not set back. */
  onEvent?: (event: NodeEvent) => void;
  /** Asks for `sent` events, and `payload` events of up to this size. They take no virtual time. */
  payloadLimit?: number;
  onFrame?: (frame: SentFrame) => void;
  /** Hears of each change. It must not call into the simulation, whose node is in mid-turn. */
  onOutput?: (change: DeviceOutput) => void;
  onFault?: (fault: FaultStep, micros: number) => void;
}
