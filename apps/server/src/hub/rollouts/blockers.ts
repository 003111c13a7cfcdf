// Whether the field can take a rollout, and what its agents mean for the waves.

import { checkField } from "@ambience/agent";
import { type Diagnostic, formatDiagnostic } from "@ambience/lidl-lang";
import { serverPortsOf } from "@ambience/live-cluster";
import { isBoard, isTab, type Plan } from "@ambience/manifest-model";
import type { Notice, Preview } from "@ambience/rollout";
import type { Blocker } from "@ambience/studio-api";
import { watcherOf } from "../agents/orders.ts";
import type { Records } from "../records/records.ts";

/** The tabs that no agent runs, and the boards that one emulates. */
export function reachOf(records: Records, plans: Plan[]) {
  const tabs = plans.flatMap(({ nodes }) => nodes.filter(isTab).map(({ name }) => name));
  const emulated = plans.flatMap((plan) => emulatedIn(records, plan));
  return {
    unattended: [...new Set(tabs.filter((node) => !records.agentOf(node)))],
    flashable: [...new Set(emulated)],
  };
}

function emulatedIn(records: Records, plan: Plan): string[] {
  const plugged = serverPortsOf(plan, []).map(({ node }) => node);
  return plan.nodes
    .filter((node) => isBoard(node) && !plugged.includes(node.name))
    .map(({ name }) => name)
    .filter((node) => records.hearing.agents.get(records.agentOf(node)?.id ?? "")?.emulatesBoards);
}

export function placementProblems(records: Records, plan: Plan): Diagnostic[] {
  const placed = plan.nodes.flatMap(({ name }) => {
    const heard = records.hearing.agents.get(records.agentOf(name)?.id ?? "");
    return heard ? [[name, heard] as const] : [];
  });
  return checkField(plan, new Map(placed));
}

export function blockersOf(records: Records, plan: Plan, preview: Preview): Blocker[] {
  const blockers: Blocker[] = [];
  const add = (kind: Blocker["kind"], nodes: string[], text: string) =>
    blockers.push({ kind, nodes, text });
  if (records.running) {
    const text = `Release ${records.running.to} is being rolled out. Wait for it, or cancel it.`;
    add("rollout-running", [], text);
  }

  const homeless = plan.nodes
    .filter((node) => !isBoard(node) && !isTab(node) && !records.agentOf(node.name))
    .map(({ name }) => name);
  if (homeless.length > 0) {
    const flags = homeless.map((node) => `--node ${node}`).join(" ");
    const [agent] = records.roster.value.agents;
    const remedy = agent
      ? `Enrol another with \`ambience hub enrol ${flags}\`, or use one that is enrolled: \`ambience hub assign ${agent.id} ${flags}\`.`
      : "Enrol one with `ambience hub enrol`.";
    add("no-agent", homeless, `No agent runs ${homeless.join(", ")}. ${remedy}`);
  }

  // A node that stays as it is needs nothing of its agent.
  const moving = [...new Set(preview.waves.flatMap(({ nodes }) => nodes))];
  for (const { id } of records.roster.value.agents) {
    const nodes = moving.filter((node) => watcherOf(records, node)?.id === id);
    if (nodes.length === 0 || !records.hearing.isAway(id)) continue;
    const text = `The agent ${id}, which has ${nodes.join(", ")}, is away. Start \`ambience agent\` on its host, or remove it with \`ambience hub remove ${id}\`.`;
    add("agent-away", nodes, text);
  }
  for (const { node, method } of preview.nodes) {
    const isEmulated = emulatedIn(records, plan).includes(node);
    if (method !== "mesh" || isEmulated || records.hearing.nodes.get(node)?.identity) continue;
    const text = `The board ${node} has never been heard. Flash it by hand with the present release's image: \`ambience hub image --node ${node}\`.`;
    add("board-unheard", [node], text);
  }
  for (const problem of placementProblems(records, plan)) {
    if (problem.severity === "error") add("placement", [], formatDiagnostic(problem));
  }
  return blockers;
}

/** What differs between the records and the field, which any rollout puts right. */
export function driftNotices(records: Records): Notice[] {
  const notice = (nodes: string[], text: string): Notice => {
    return { kind: "change", text, nodes, instances: [] };
  };
  const agents = records.roster.value.agents.flatMap(({ id, nodes }) => {
    const text = `The agent ${id} runs something newer than the hub's records. Its nodes first go straight back to what the hub last gave them, and calls may fail meanwhile.`;
    return records.isAhead(id) ? notice(nodes, text) : [];
  });
  const boards = records.orders.value.assignments.flatMap(({ node, target }) => {
    const { identity = target?.identity } = records.hearing.nodes.get(node) ?? {};
    const text = `The board ${node} does not run the release's image, and is updated through the mesh.`;
    return target?.board?.via && identity !== target.identity ? notice([node], text) : [];
  });
  return [...agents, ...boards];
}

/** Going back to a release that failed would most likely fail again. */
export function returnNotices(records: Records, release: number): Notice[] {
  const kept = records.ledger.value.releases.find(({ number }) => number === release);
  if (kept?.outcome !== "rolled-back") return [];
  const text = `Release ${release} was rolled back the last time that it was tried.`;
  return [{ kind: "calls-may-fail", text, nodes: [], instances: [] }];
}
