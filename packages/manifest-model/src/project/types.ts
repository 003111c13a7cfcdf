import type { Diagnostic, Interface, Location, Schema, Value } from "@ambience/lidl-lang";
import type {
  Binding,
  NetworkKind,
  Plan,
  PlannedNetwork,
  Role,
  ServiceDefinition,
} from "../plan/types.ts";

/** A project's text files, by relative path with `/`. */
export type ProjectFiles = ReadonlyMap<string, string>;

/**
 * A manifest as written, in file order, for drawing. Its shape is right, but the names in it may
 * point at nothing. `settings` holds an entry's other scalar fields as the file spells them,
 * and `location` spans an entry from its name to the end of its value.
 */
export interface Manifest {
  networks: {
    name: string;
    kind: NetworkKind;
    settings: Record<string, string>;
    location: Location;
  }[];
  nodes: {
    name: string;
    platform: string;
    networks: { name: string; role: Role; address?: string; tx?: string; rx?: string }[];
    /** Those that it lists. `devicesOf` adds the board's own. */
    devices: { name: string; settings: Record<string, string> }[];
    facts?: { name: string; settings: Record<string, string> }[];
    security?: Record<string, string>;
    sleep?: Record<string, string>;
    /** Absent if they are off. */
    updates?: { via?: string };
    location: Location;
  }[];
  groups: {
    name: string;
    node: string;
    kernel: boolean;
    memory?: string;
    watchdog?: string;
    backoff?: string;
    location: Location;
  }[];
  instances: {
    name: string;
    service: string;
    in: string;
    /** The server of each slot, narrowed or not. */
    deps: Record<string, string>;
    /** Of the slots that are narrowed. */
    limits?: Record<string, NonNullable<Binding["limits"]>>;
    config: Record<string, Value>;
    location: Location;
  }[];
  imports: {
    name: string;
    via: string;
    url: string;
    /** Absent if there is no such interface. */
    implements?: Interface;
    /** The whole entry. */
    written: Value;
    location: Location;
  }[];
  /** `instance` may be a device. */
  exports: {
    instance: string;
    settings: Record<string, string>;
    tls?: Record<string, string>;
    location: Location;
  }[];
  security?: Record<string, string>;
}

export interface Project {
  /** Of the lidl files, every service.yaml and the manifest. Scenarios are checked apart. */
  diagnostics: Diagnostic[];
  schema: Schema;
  /** Every service whose service.yaml is right, placed or not, in name order. */
  services: ServiceDefinition[];
  /** Absent when the file is missing, is not YAML or has the wrong shape. */
  manifest?: Manifest;
  /** The bindings that could be worked out, even while other parts have errors. */
  bindings: Binding[];
  /** Present exactly when there is no error. */
  plan?: Plan;
}

/** To an edit, an import is an instance whose place is its `via`. */
export type EntityKind = "network" | "node" | "group" | "instance";

export interface Entity {
  kind: EntityKind;
  name: string;
}

/** One action on the canvas. `applyEdit` turns it into the smallest change to the YAML. */
export type ManifestEdit =
  | { type: "add-network"; name: string; kind: NetworkKind }
  | { type: "add-node"; name: string; platform: string }
  | { type: "add-group"; name: string; node: string; kernel?: boolean }
  | { type: "add-instance"; name: string; service: string; in: string }
  | { type: "add-import"; name: string; implements: string; via: string; url: string }
  | { type: "move-instance"; instance: string; in: string }
  | { type: "move-group"; group: string; node: string }
  /** A slot that is narrowed stays so. */
  | { type: "wire"; client: string; slot: string; server: string }
  /** Replaces the limits of a wired slot. `where` is one expression, or one for each procedure. */
  | {
      type: "narrow";
      client: string;
      slot: string;
      allow?: string[];
      where?: string | Record<string, string>;
    }
  | { type: "unwire"; client: string; slot: string }
  | { type: "join"; node: string; network: string }
  | { type: "leave"; node: string; network: string }
  /** Lists one of the board's own devices or, with settings, one of the user's. */
  | { type: "add-device"; node: string; name: string; settings?: Record<string, string> }
  /** One that is not built in takes its wires along. */
  | { type: "remove-device"; node: string; name: string }
  /** Of one that has a `kind` of its own. Also renames it in the wires to it. */
  | { type: "rename-device"; node: string; name: string; to: string }
  /** Sets a field of an entry, such as `["latency"]` or `["config", "target"]`; no value removes it. */
  | { type: "set"; kind: EntityKind; name: string; field: string[]; value?: Value }
  /** Without `via`, the instance or device is no longer exported. */
  | { type: "export"; instance: string; via?: string; port?: string }
  /** As `set`, for an export's `["address"]` or `["tls", "key"]`. */
  | { type: "set-export"; instance: string; field: string[]; value?: Value }
  /** The whole deployment's. A node's own is `set` with the field `["security", SETTING]`. */
  | { type: "set-security"; setting: "encrypt" | "forward_secrecy"; value?: boolean }
  /** Also renames every mention of it. */
  | { type: "rename"; kind: EntityKind; name: string; to: string }
  /** Also removes what it contains, and every mention of those. */
  | { type: "remove"; kind: EntityKind; name: string };

export type CallError =
  "timeout" | "crashed" | "denied" | "busy" | "too_large" | "incompatible" | "failed";

/** What a simulated network does to frames. */
export type LinkConditions = Pick<
  PlannedNetwork,
  "latencyMicros" | "jitterMicros" | "bitsPerSecond" | "loss" | "duplicate"
>;

/** A whole network, or only its link `at` one of its nodes. */
export type NetworkPart = { network: string; at?: string };

/** Something done to break a running cluster, or to mend it. */
export type FaultStep =
  /** `heal` undoes both `cut` and `degrade`. That of a whole network heals its links too. */
  | ({ type: "cut" | "heal" } & NetworkPart)
  /** The conditions that it leaves out are the manifest's. */
  | ({ type: "degrade"; conditions: Partial<LinkConditions> } & NetworkPart)
  | { type: "crash"; group: string }
  | { type: "restart" | "power-off" | "power-on"; node: string };

/** A measure must lie strictly between them. */
export interface Bounds {
  over?: number;
  under?: number;
}

export type EnergyPart = "idle" | "listening" | "computing" | "sending";

/** They count from the scenario's start, or from the last `reset`, in bytes and in joules. */
export type MeterStep =
  | { type: "traffic"; network: string; bounds: Bounds }
  | { type: "energy"; node: string; parts: EnergyPart[]; bounds: Bounds }
  | { type: "reset" };

/** What a network is simulated with, whatever the manifest says. */
export interface FixedLink {
  network: string;
  conditions: LinkConditions;
  /** Of the first condition that is written. The others are the kind's own. */
  location?: Location;
}

export interface WrittenCall {
  instance: string;
  procedure: string;
  /** Checked against the procedure, as is `expect`. */
  with: Record<string, Value>;
  expect?: Value;
  withinMicros?: number;
  /** The instance by whose wires it goes. */
  as?: string;
}

export type SteadyCall = WrittenCall & { everyMicros: number };

/** Takes the running cluster to another of the project's manifests. */
export interface RolloutStep {
  type: "rollout";
  /** The manifest's file. */
  deployment: string;
  ends: "finished" | "rolled-back";
  during?: SteadyCall;
  /** On how many of those calls are made, and how many of them fail. */
  calls: Bounds;
  failed: Bounds;
}

/** The next step does not wait for one that is in the `background`. */
export type ScenarioStep = { location: Location; background?: true } & (
  | (WrittenCall & {
      type: "call";
      error?: CallError;
      repeat: number;
      /** On how long each call takes, in microseconds. */
      bounds?: Bounds;
    })
  | RolloutStep
  /** A claim about the plan, which is judged as the scenario is read. */
  | { type: "plan"; unmet?: string }
  | MeterStep
  | { type: "wait"; micros: number }
  | FaultStep
  // These three work a device's simulated twin. Their values have the types of `twinType`.
  | { type: "press"; device: string }
  | { type: "set"; device: string; to: Value }
  | { type: "check"; device: string; expect: Value }
);

export interface Scenario {
  file: string;
  /** What it shows, for people. */
  title?: string;
  /** Where it is meant to run, if not everywhere. */
  on?: "sim" | "live";
  /** The seed that it is simulated with, unless the command names another. */
  seed?: number;
  links?: FixedLink[];
  /** They begin with the claims of its `fixed`. */
  steps: ScenarioStep[];
}
