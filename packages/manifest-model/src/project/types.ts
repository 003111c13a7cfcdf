import type { Diagnostic, Interface, Location, Schema, Value } from "@ambience/lidl-lang";
import type { NetworkKind } from "../hardware/types.ts";
import type { Binding, Plan, Role, ServiceDefinition } from "../plan/types.ts";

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
