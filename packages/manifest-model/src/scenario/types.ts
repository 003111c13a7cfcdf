import type { Location, Value } from "@ambience/lidl-lang";
import type { Plan, PlannedNetwork } from "../plan/types.ts";
import type { ProjectFiles } from "../project/types.ts";

/** What a step is read against. A rollout changes `plan` for the steps after it. */
export interface Subject {
  plan: Plan;
  files: ProjectFiles | undefined;
}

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
