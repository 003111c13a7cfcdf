// How each node stands in the field: what it runs, when it was heard, and whether that is what is drawn.

import { changesBetween, type Design, describeDifference } from "@ambience/rollout";
import type { FieldState, NodeStatus } from "@ambience/studio-api";
import { formatAge, formatShare } from "./wording.ts";

export interface Likeness {
  /** `unchecked` while the drawing has errors, or it is not known what the node runs. */
  verdict: "as drawn" | "differs" | "not drawn" | "unchecked";
  why?: string;
}

export interface Standing {
  /** Such as "Release 3". */
  runs: string;
  /** What matters most besides, which is usually when it was heard. */
  news?: string;
  condition: "well" | "asleep" | "changing" | "doubtful" | "failing" | "unknown";
}

/** By release, and then by node. */
export type Comparisons = ReadonlyMap<number, ReadonlyMap<string, Likeness>>;

/** Each node of a release or of the drawing, as the one compares with the other. */
export function compare(release: Design, drawn: Design): Map<string, Likeness> {
  const entries = changesBetween(release, drawn).nodes.map((each): [string, Likeness] => {
    if (each.status === "removed") return [each.node, { verdict: "not drawn" }];
    if (each.status === "same" && !each.hostDiffers) return [each.node, { verdict: "as drawn" }];
    return [each.node, { verdict: "differs", why: describeDifference(each) }];
  });
  return new Map(entries);
}

/** A node can lag behind the current release, as a board does until it is flashed. */
export function releaseOf(field: FieldState, status: NodeStatus): number | undefined {
  return status.release ?? field.current ?? field.rollout?.to;
}

/** Whether it is a board whose image only a cable can bring, and is not known to have arrived. */
export function mayNeedFlashing({ isBoard, health, heardAt }: NodeStatus): boolean {
  return health === "by-hand" || (isBoard === true && heardAt === undefined);
}

export function likenessOf(
  field: FieldState,
  status: NodeStatus | undefined,
  comparisons: Comparisons,
): Likeness {
  if (!status) return { verdict: "differs", why: "It has never been deployed." };
  if (status.stage) return { verdict: "differs", why: "It is between two releases." };
  if (status.identity !== undefined && status.release === undefined) {
    return { verdict: "differs", why: "Its image is of no release that the hub keeps." };
  }
  if (status.health === "by-hand") return { verdict: "differs", why: "It waits to be flashed." };
  const release = releaseOf(field, status);
  const known = release === undefined ? undefined : comparisons.get(release)?.get(status.node);
  // Of a node that was never heard, it is known only that it cannot run what was not deployed.
  const isPresumed = known?.verdict === "as drawn" && status.release === undefined;
  return known && !isPresumed ? known : { verdict: "unchecked" };
}

function runsOf({ release, stage, identity, health }: NodeStatus): string {
  if (release !== undefined) return `${stage ? "To release" : "Release"} ${release}`;
  if (identity !== undefined) return "Other image";
  return health === "unwatched" ? "Not watched" : "Not heard";
}

interface Circumstances {
  /** On the hub's clock. */
  now: number;
  /** Whether a hub runs, and the page hears from it. If not, silence is no fault of the node's. */
  isWatched: boolean;
  sleeps?: boolean;
}

export function standingOf(
  status: NodeStatus | undefined,
  { now, isWatched, sleeps }: Circumstances,
): Standing {
  if (!status) return { runs: "Never deployed", condition: "unknown" };
  const { health, heardAt, transfer } = status;
  const runs = runsOf(status);
  const heard = heardAt === undefined ? undefined : formatAge(now - heardAt);

  if (!isWatched || health === "unwatched") return { runs, news: heard, condition: "unknown" };
  if (health === "failing") return { runs, news: "failing", condition: "failing" };
  if (health === "by-hand") return { runs, news: "flash it", condition: "doubtful" };
  if (health === "changing") {
    const news = transfer ? `${formatShare(transfer)} sent` : "updating";
    return { runs, news, condition: "changing" };
  }
  // The hub has allowed for a sleeper's period.
  if (health === "silent") return { runs, news: heard, condition: "doubtful" };
  return { runs, news: heard, condition: sleeps ? "asleep" : "well" };
}
