// The plan: all that building and running need to know. Plain data that survives JSON.

import type { Limits } from "@ambience/caplets";
import type { Field, Interface, Location } from "@ambience/lidl-lang";
import type { DeviceKind, NetworkKind, Platform, UartPins } from "../hardware/types.ts";

export type Role = "calls" | "serves" | "both";
export type BindingKind = "direct" | "ipc" | "network";

export interface ServiceDefinition {
  name: string;
  /**
   * Such as `services/probe`, or for one of the library's, `library/led` under kernel/. An import's
   * service, `import.NAME`, has no code, and so an empty one, as has a `kernel.KIND`.
   */
  folder: string;
  implements: Interface;
  needs: { slot: string; interface: Interface }[];
  config: Field[];
  /** Only on the load balancer, which passes each procedure on to one of its slots. */
  forwards?: true;
  /** Its service.yaml. */
  location: Location;
}

export interface PlannedNetwork {
  name: string;
  kind: NetworkKind;
  cost: number;
  /** The largest frame, in bytes. */
  mtu: number;
  /** A radio's, where the manifest sets it. */
  channel?: number;
  // These five shape the simulation. Each kind has defaults.
  latencyMicros: number;
  jitterMicros: number;
  bitsPerSecond: number;
  loss: number;
  duplicate: number;
}

export interface PlannedLink {
  network: string;
  role: Role;
  /** As written. Where it is left out, a live cluster assigns one on loopback as it starts. */
  address?: string;
  /** Of a board's UART to its XBee, where the manifest sets them. */
  pins?: UartPins;
}

/** How the calls that a node serves are protected on their way. All are authenticated. */
export interface Security {
  encrypt: boolean;
  forwardSecrecy: boolean;
}

/** A value that constraints can name. The kernel keeps it fresh by calling an instance of its node. */
export interface PlannedFact extends Field {
  instance: string;
  /** It has no parameters, and its result is a scalar. */
  procedure: string;
  everyMicros: number;
}

/** How new images reach a board. */
export interface PlannedUpdates {
  /** Its gateway: the node whose owner calls the board's updater. */
  via: string;
  /** Node, network, node, ... from `via` to the board. */
  path: string[];
}

export interface DutyCycle {
  everyMicros: number;
  awakeMicros: number;
}

export interface PlannedNode {
  name: string;
  /** `idOf(name)`. The planner refuses two names with one id. */
  id: number;
  platform: Platform;
  links: PlannedLink[];
  security: Security;
  facts?: PlannedFact[];
  updates?: PlannedUpdates;
  sleep?: DutyCycle;
  /** It holds a sleeper's calls, or is ready to, and has a registry. */
  isHolder?: true;
  location: Location;
}

export interface PlannedGroup {
  /** An instance placed straight on a node has a group of its own, named after it. */
  name: string;
  node: string;
  kernel: boolean;
  /** Only on `NODE.devices`, which holds the node's devices and may reach its peripherals. */
  hardware?: true;
  /** In bytes, where the manifest sets it. */
  memory?: number;
  /** How long it may compute without yielding. */
  watchdogMicros: number;
  /** The longest wait before a restart. */
  backoffMicros: number;
  /** In start order: after what they depend on, with cycles and ties broken by name. */
  instances: string[];
  location: Location;
}

export interface DevicePin {
  /** The chip's, such as `P0.02`. */
  name: string;
  number: number;
}

export interface PlannedDevice {
  kind: DeviceKind;
  /** A bus has SCL, then SDA. What is part of the display has none. */
  pins: DevicePin[];
  /** Of an LED on a pin, a button or a motion sensor. */
  activeHigh?: boolean;
  /** Which of the chip's buses it is. */
  unit?: number;
  /** The simulated place that a camera or a motion sensor watches. */
  scene?: number;
}

export type HttpMethod = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export interface ImportedProcedure {
  name: string;
  method: HttpMethod;
  /** It follows the import's `url`. `{NAME}` stands for that parameter. */
  path: string;
  /** The encoded result that the simulator answers with. */
  simulated?: number[];
}

/** An outside REST service. The kernel hands its calls to the host. */
export interface PlannedImport {
  /** With no slash at its end. */
  url: string;
  /** `${NAME}` in a value stands for that environment variable. */
  headers: { name: string; value: string }[];
  /** Each of its interface's, in that order. */
  procedures: ImportedProcedure[];
}

export interface PlannedInstance {
  /** A device's is `NODE.DEVICE`, and that of one that the kernel serves is `NODE.KIND`. */
  name: string;
  /** `idOf(name)`. The planner refuses two names with one id. */
  id: number;
  service: string;
  /** Those of imports and the kernel's own, `NODE.imports` and `NODE.kernel`, are not in the plan. */
  group: string;
  node: string;
  /** The service's config fields, defaults filled in, as one encoded lidl message. */
  config: number[];
  device?: PlannedDevice;
  imported?: PlannedImport;
  /** Its kind among `kernelServices`, if the kernel itself serves it. */
  inKernel?: string;
  /** In a bridging plan: its service as the earlier release had it, if it still runs that code. */
  earlier?: ServiceDefinition;
  location: Location;
}

export interface Binding {
  client: string;
  slot: string;
  server: string;
  kind: BindingKind;
  /** Node, network, node, ... from client to server. Just the node for `direct` and `ipc`. */
  path: string[];
  /** Where the manifest narrows the dependency. */
  limits?: Pick<Limits, "allow" | "where">;
}

/** An instance that a `nodejs` node serves as REST. */
export interface PlannedExport {
  instance: string;
  via: string;
  /** The IP address to listen on. */
  address: string;
  /** 0 stands for any free one. Exports with one `via`, `address` and `port` share a server. */
  port: number;
  /** Paths of PEM files, from the project's folder. */
  tls?: { certificate: string; key: string };
  /** Node, network, node, ... from `via` to the instance's node. Just the node if they are one. */
  path: string[];
  location: Location;
}

/**
 * Marks a plan as one node's view in the middle of a rollout (docs/internals/rollouts.md). Only
 * that node's groups, bindings and exports are in it. A wire may lead elsewhere though its server
 * is there too.
 */
interface Bridge {
  node: string;
  /** As `allRoutes` gives them: the node's own, and those of both releases that reach it. */
  routes: string[][];
  /** Its `routedNetworks`, in either release. */
  networks: string[];
}

/** Every list is in name order, except that a node's groups are in start order among `groups`. */
export interface Plan {
  networks: PlannedNetwork[];
  nodes: PlannedNode[];
  groups: PlannedGroup[];
  instances: PlannedInstance[];
  bindings: Binding[];
  exports: PlannedExport[];
  /** Only those that have an instance. */
  services: ServiceDefinition[];
  /** If there is a camera: the project's pictures by path, each a frame's pixels in base64. */
  pictures?: Record<string, string>;
  bridge?: Bridge;
}
