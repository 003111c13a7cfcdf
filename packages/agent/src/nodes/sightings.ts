import { randomUUID } from "node:crypto";
import type { SourceLine } from "@ambience/wasm-node";
import { millisSince, now } from "../pacing.ts";
import { type Crash, clipped, limits, type NodeReport } from "../protocol/index.ts";

type Group = NodeReport["groups"][number];

interface Assignment {
  release: number;
  stage: string;
  identity: string;
}

/** What has been heard of one node. */
export class Sightings {
  identity: string | undefined;
  readonly #onChange: () => void;
  #groups: Group[] = [];
  #heardAt: number | undefined;
  #reached: Assignment | undefined;
  #crashes: (Omit<Crash, "agoMillis"> & { at: number })[] = [];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get report(): Pick<NodeReport, "identity" | "groups" | "heardAgoMillis" | "reached" | "crashes"> {
    return {
      identity: this.identity,
      groups: this.#groups,
      heardAgoMillis: this.#heardAt === undefined ? undefined : millisSince(this.#heardAt),
      reached: this.#reached,
      crashes: this.#crashes.map(({ at, ...crash }) => ({ ...crash, agoMillis: millisSince(at) })),
    };
  }

  heard(identity: string, listed: Group[]): void {
    const groups = listed.map(({ group, isUp, restarts }) => ({ group, isUp, restarts }));
    const isNews =
      JSON.stringify([identity, groups]) !== JSON.stringify([this.identity, this.#groups]);
    this.identity = identity;
    this.#groups = groups;
    this.#heardAt = now();
    if (isNews) this.#onChange();
  }

  /** It has answered something that says nothing of its health. */
  answered(): void {
    this.#heardAt = now();
  }

  reached({ release, stage, identity }: Assignment): void {
    this.#reached = { release, stage, identity };
    this.#onChange();
  }

  crashed(crash: { group?: string; reason: string; service?: string; source?: SourceLine }): void {
    const { group, service } = crash;
    const source = crash.source && { ...crash.source, file: clipped(crash.source.file) };
    const id = randomUUID();
    const latest = { id, group, service, source, reason: clipped(crash.reason), at: now() };
    this.#crashes = [...this.#crashes, latest].slice(-limits.crashes);
    this.#onChange();
  }

  /** Nothing runs. */
  ended(): void {
    this.identity = undefined;
    this.#groups = [];
    this.#onChange();
  }
}

export function describeAssignment({ release, stage }: Assignment): string {
  return `release ${release}${stage ? ` (${stage})` : ""}`;
}
