// Which crashes are a rollout's fault.

import { distinct } from "@ambience/basics";
import type { Failure, Journal, NodeReport, Rollout } from "../rollout-types.ts";
import type { Follower } from "./follower.ts";

export type Reports = ReadonlyMap<string, NodeReport | undefined>;

/** A group that crashed this shortly before a rollout was ailing already. */
const AILING_MICROS = 120_000_000;

export function ailingGroups(reports: Reports, journal: Journal): NonNullable<Journal["ailing"]> {
  const since = journal.startedAtMicros - AILING_MICROS;
  return [...reports].flatMap(([node, report]) => {
    const recent = report?.crashes.filter(({ atMicros }) => atMicros >= since) ?? [];
    return distinct(recent.map(({ group }) => group)).map((group) => ({ node, group }));
  });
}

/**
 * On any node, as a client may be the one to suffer from its new server. An ailing group is excused
 * until its node has the new code for it, or no rollout could ever cure it.
 */
export function blamedCrash(
  reports: Reports,
  rollout: Rollout,
  journal: Journal,
  followers: Follower[],
): Failure | undefined {
  const moves = rollout.waves.slice(0, journal.wave + 1).flatMap((wave) => wave.moves);
  const blameFrom = (node: string, group: string) => {
    const earlierName = group.replace(/\.leaving$/, "");
    const isAiling = journal.ailing?.some(
      (each) => each.node === node && each.group === earlierName,
    );
    if (!isAiling) return journal.startedAtMicros;
    const isRenewed = moves.some((move) => move.node === node && move.starts.includes(group));
    const arrivedAt = followers.find((each) => each.node === node)?.arrivedAt;
    return (isRenewed ? arrivedAt : undefined) ?? Infinity;
  };
  for (const [node, report] of reports) {
    const crash = report?.crashes.find(({ group, atMicros }) => atMicros > blameFrom(node, group));
    if (!crash) continue;
    const reason = `The group ${crash.group} crashed on ${node}: ${crash.reason}.`;
    return { kind: "crashed", node, reason, ...(crash.source && { source: crash.source }) };
  }
  return undefined;
}
