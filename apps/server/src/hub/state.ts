// What the studio and the commands show, from the records of a hub that may not be running.

import { limits } from "@ambience/agent/protocol";
import { type Progress, progressOf } from "@ambience/rollout";
import type {
  AgentStatus,
  FieldState,
  HubAddress,
  NodeStatus,
  RolloutStatus,
} from "@ambience/studio-api";
import { hostOf, watcherOf } from "./agents/orders.ts";
import { hubLimits } from "./limits.ts";
import type { Records } from "./records/records.ts";
import type { Agent, Assignment, HeardNode } from "./records/shapes.ts";

/** What only a running hub knows. */
export interface Presence {
  address: HubAddress;
  pin: string;
  progress: Progress | undefined;
}

/** A node whose group crashed this lately is not called healthy, though it is up again. */
const ailingMillis = 60_000;

export function stateOf(records: Records, hub?: Presence): FieldState {
  const { current, releases } = records.ledger.value;
  const agents = records.roster.value.agents.map((agent) => agentStatus(records, agent, hub));
  return {
    now: Date.now(),
    hub: hub?.address,
    problems: [...records.problems],
    agents,
    releases: releases.flatMap(({ number, outcome }) => {
      const { createdAt, deployment } = records.sound.get(number) ?? {};
      return createdAt && deployment ? { number, createdAt, deployment, outcome } : [];
    }),
    current,
    nodes: records.orders.value.assignments.map((each) => nodeStatus(records, each, agents)),
    rollout: rolloutStatus(records, hub?.progress),
  };
}

function rolloutStatus({ last }: Records, shown?: Progress): RolloutStatus | undefined {
  if (!last) return undefined;
  const { from, to, rollout, journal } = last;
  const progress = shown?.journal === journal ? shown : progressOf(rollout, journal);
  return { from, to, preview: rollout.preview, progress };
}

function agentStatus(records: Records, agent: Agent, hub: Presence | undefined): AgentStatus {
  const { id, nodes, enrolledAt } = agent;
  const heard = records.hearing.agents.get(id);
  const isAway = !hub || records.hearing.isAway(id);
  const problemOf = () => {
    if (records.isAhead(id)) {
      return "It runs something newer than the hub's records, which may be from a backup. It is left as it is, and hears of no revoked token, until the next rollout.";
    }
    if (hub && isAway && agent.pin !== hub.pin) {
      return "It trusts another certificate than the hub has now. Put that one back, or enrol it again.";
    }
    if (hub && isAway && agent.url !== hub.address.url) {
      return `It dials ${agent.url}, and the hub is now at ${hub.address.url}.`;
    }
    return heard?.refusal && `It refused its last order: ${heard.refusal.reason}`;
  };
  return { id, nodes, enrolledAt, heardAt: heard?.at, isAway, problem: problemOf() };
}

function nodeStatus(records: Records, assignment: Assignment, agents: AgentStatus[]): NodeStatus {
  const { node } = assignment;
  const heard = records.hearing.nodes.get(node);
  const agent = agents.find(({ id }) => id === watcherOf(records, node)?.id);
  const { crashes = [], report } = heard ?? {};
  return {
    node,
    isBoard: assignment.target?.board && true,
    agent: agent?.id,
    ...releaseRunBy(records, assignment, heard),
    identity: heard?.identity,
    heardAt: heard?.heardAt,
    ...healthOf(records, assignment, heard, agent),
    crashes: crashes.map(({ at, group, reason, source }) => ({ at, group, reason, source })),
    transfer: report?.progress && { sent: report.progress.done, total: report.progress.total },
  };
}

/** By what the node announces, so a board that was flashed by hand is recognised too. */
function releaseRunBy(
  records: Records,
  { node, target }: Assignment,
  heard: HeardNode | undefined,
): Pick<NodeStatus, "release" | "stage"> {
  const identity = heard?.identity;
  if (identity === undefined) return {};
  const step = [target, heard?.report.reached].find((each) => each?.identity === identity);
  if (step && (step === target || step.stage)) {
    return { release: step.release, stage: step.stage || undefined };
  }
  const having = [...records.sound.values()]
    .filter(({ images }) => images.some((each) => each.node === node && each.identity === identity))
    .map(({ number }) => number);
  return { release: having.find((each) => each === records.ledger.value.current) ?? having.at(-1) };
}

function healthOf(
  records: Records,
  { node, id, target }: Assignment,
  heard: HeardNode | undefined,
  agent: AgentStatus | undefined,
): Pick<NodeStatus, "health" | "problem"> {
  if (!target) return { health: "changing" };
  const { board, release, identity, sleepMillis } = target;
  if (!agent) {
    const problem = board
      ? `Nothing reports on it. It needs its image of release ${release}, flashed by hand.`
      : "No agent runs it.";
    return { health: "unwatched", problem };
  }
  if (agent.isAway) return { health: "silent", problem: `Its agent ${agent.id} is not heard.` };
  if (records.isAhead(agent.id)) {
    return {
      health: "failing",
      problem: "Its agent runs something that the hub has no record of.",
    };
  }
  const isEmulated = board && !board.hasSerialPort && hostOf(records, node, target);
  if (board && !board.update && !isEmulated && heard?.identity !== identity) {
    return { health: "by-hand", problem: `Flash it with its image of release ${release}.` };
  }
  if (heard?.report.assignment !== id || heard.report.state === "changing") {
    return { health: "changing" };
  }
  const { error = "It is not running.", state, groups } = heard.report;
  if (state === "failed") return { health: "failing", problem: error };
  const unasked = board && sleepMillis > 0 ? limits.sleeperProbeMillis : 0;
  if (Date.now() - (heard.heardAt ?? 0) > hubLimits.silentMillis + 3 * sleepMillis + unasked) {
    return { health: "silent", problem: "It does not answer its agent." };
  }
  const down = groups.find(({ isUp }) => !isUp);
  if (down) return { health: "failing", problem: `Its group ${down.group} is not up.` };
  // The crashes of a release that was rolled back are not the present one's.
  const since = Math.max(Date.now() - ailingMillis, heard.reachedAt ?? 0);
  const crash = heard.crashes.findLast(({ at }) => at > since);
  if (!crash) return { health: "healthy" };
  return {
    health: "failing",
    problem: `${crash.group ?? "It"} has just crashed: ${crash.reason}.`,
  };
}
