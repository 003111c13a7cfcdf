// What differs between two releases, as data that survives JSON.

import type { Plan, ProjectFiles } from "@ambience/manifest-model";

/** A checked project: a release's, or the one on the canvas. */
export interface Design {
  plan: Plan;
  files: ProjectFiles;
}

/** Of an instance, a device or an import. Where it does not run, it has no `from` or no `to`. */
export interface InstanceChange {
  instance: string;
  /** Nodes. */
  from?: string;
  to?: string;
  /** `regrouped` is to another group of the same node. */
  kinds: ("added" | "removed" | "moved" | "regrouped" | "recoded" | "reconfigured" | "rewired")[];
}

export interface LinkChange {
  node: string;
  network: string;
  kind: "added" | "removed";
}

/** What a node's image is made from. */
export type ImagePart = "platform" | "settings" | "links" | "services" | "wires" | "routes";

export interface NodeDifference {
  node: string;
  /** `differs` means that its image would. */
  status: "same" | "differs" | "added" | "removed";
  parts: ImagePart[];
  /**
   * Whether what its host reads from the plan differs, which is in no image: its neighbours and
   * their addresses, its exports and its imports.
   */
  hostDiffers: boolean;
}

/** Each list is in name order. `nodes` has every node of either side, and the others only changes. */
export interface Changes {
  instances: InstanceChange[];
  links: LinkChange[];
  nodes: NodeDifference[];
}

/** One thing to know before a rollout. */
export interface Notice {
  kind: "change" | "fresh-state" | "restart" | "by-hand" | "calls-may-fail";
  /** Whole sentences, as plain text. */
  text: string;
  /** What it is about, for a canvas to point at. */
  nodes: string[];
  instances: string[];
}

export interface NodePreview {
  node: string;
  /** The roughest thing that happens to it. `mesh` is a board's update. */
  method: "none" | "table" | "groups" | "restart" | "mesh" | "by-hand" | "start" | "stop";
  /** Where that is `groups`: those that start, stop or are replaced. */
  groups: string[];
  /** How many images it is given. */
  images: number;
  /** The instances that stay on it, and begin afresh. */
  restarted: string[];
}

export interface Preview {
  changes: Changes;
  nodes: NodePreview[];
  /** In the order of `Notice.kind`. Empty if there is nothing to do. */
  notices: Notice[];
  /** Each with a sentence that says what it does. */
  waves: { stage: Stage; nodes: string[]; text: string }[];
}

/** New places start; clients switch to them; old places stop. */
export type Stage = "start" | "switch" | "stop";
