// A field's state, for people.

import { changesBetween, type NodeDifference } from "@ambience/rollout";
import { readRelease } from "@ambience/server/hub";
import { checkProject, type ProjectFolder } from "@ambience/server/project";
import type { FieldState, HubAddress, NodeStatus, RolloutStatus } from "@ambience/studio-api";
import { escapeControls, printTable } from "../output.ts";

/** Agents' words are in many of these lines. */
export const printSafely = (line: string) => console.log(escapeControls(line));

export function describeHub({ url, isLoopback }: HubAddress): string {
  return `The hub waits for agents at ${url}${isLoopback ? ", which only this machine can reach" : ""}.`;
}

function ago(now: number, then: number | undefined): string {
  if (then === undefined) return "never";
  const seconds = Math.max(0, (now - then) / 1000);
  const units = [
    ["d", 86_400],
    ["h", 3600],
    ["min", 60],
  ] as const;
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["s", 1];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

/** The saved files against the current release. Nothing if either cannot be read. */
export async function differences(
  folder: ProjectFolder,
  { current }: FieldState,
): Promise<NodeDifference[] | undefined> {
  const release = current && (await readRelease(folder.root, current).catch(() => undefined));
  if (!release) return undefined;
  const { plan, files } = await checkProject(folder, release.deployment);
  const deployed = { plan: release.plan, files: new Map(release.files) };
  return plan && changesBetween(deployed, { plan, files }).nodes;
}

export function printStatus(state: FieldState, drawn: NodeDifference[] | undefined): void {
  const { now, hub, agents, nodes, current, rollout } = state;
  const past = agents.length + nodes.length > 0 ? ", so this is what the last one knew" : "";
  console.log(hub ? describeHub(hub) : `No hub is running${past}.`);
  if (current !== undefined) console.log(`The current release is ${current}.`);
  if (rollout && rollout.progress.journal.state !== "finished") {
    printSafely(describeRollout(rollout));
  }

  const section = (heading: string[], rows: string[][]) => {
    if (rows.length === 0) return;
    console.log();
    printTable([heading, ...rows], printSafely);
  };
  section(
    ["AGENT", "NODES", "HEARD"],
    agents.map(({ id, nodes, heardAt, isAway }) => {
      return [id, nodes.join(", "), ago(now, heardAt) + (isAway ? " (away)" : "")];
    }),
  );
  const drawingOf = (node: string) => {
    const difference = drawn?.find((each) => each.node === node);
    if (!difference) return "-";
    const { status, parts, hostDiffers } = difference;
    if (status === "differs") return `differs: ${parts.join(", ")}`;
    return status === "same" && hostDiffers ? "differs: neighbours, exports or imports" : status;
  };
  const undeployed = (drawn ?? []).filter(({ node }) => !nodes.some((each) => each.node === node));
  section(
    ["NODE", "AGENT", "RELEASE", "HEARD", "HEALTH", "DRAWING"],
    [
      ...nodes.map((each) => {
        const { node, agent = "-", heardAt, health } = each;
        return [node, agent, releaseOf(each), ago(now, heardAt), health, drawingOf(node)];
      }),
      ...undeployed.map(({ node }) => [node, "-", "-", "-", "-", drawingOf(node)]),
    ],
  );
  const notes = [...problemsIn(state), ...(hub ? nodeProblems(state) : []), ...nextStep(state)];
  for (const line of notes.length > 0 ? ["", ...notes] : []) printSafely(line);
}

function releaseOf({ release, stage, identity }: NodeStatus): string {
  if (release === undefined) return identity === undefined ? "-" : "unknown";
  return stage === undefined ? String(release) : `${release} (${stage})`;
}

export function problemsIn({ problems, agents }: FieldState): string[] {
  return [
    ...problems,
    ...agents.flatMap(({ id, problem }) => (problem ? `${id}: ${problem}` : [])),
  ];
}

export function nodeProblems({ nodes }: FieldState): string[] {
  return nodes.flatMap(({ node, problem, health, isBoard }) => {
    const isFlashed = isBoard && (health === "by-hand" || health === "unwatched");
    const hint = isFlashed ? ` \`ambience hub image --node ${node}\` writes it.` : "";
    return problem ? `${node}: ${problem}${hint}` : [];
  });
}

export function nextStep({ hub, agents, releases }: FieldState): string[] {
  if (!hub) return ["`ambience hub` starts one."];
  if (agents.length === 0) {
    return ["No agent is enrolled. `ambience hub enrol` makes a code for one."];
  }
  return releases.length === 0 ? ["Nothing is deployed. `ambience rollout` does that."] : [];
}

export function describeRollout({ from, to, preview, progress }: RolloutStatus): string {
  const { state, wave, failure } = progress.journal;
  const waves = preview.waves.length;
  const place = wave < waves ? `wave ${wave + 1} of ${waves}` : "the last check";
  const source = failure?.source ? ` (${failure.source.file}:${failure.source.line})` : "";
  const why = `${failure?.reason}${source}`;
  const back = from === undefined ? "and its nodes are stopped" : `to release ${from}`;
  return {
    "rolling-out": `Release ${to} is being rolled out, and is at ${place}.`,
    "rolling-back": `Release ${to} is being rolled back. ${why}`,
    finished: `Release ${to} is rolled out.`,
    "rolled-back": `Release ${to} was rolled back, ${back}. ${why}`,
  }[state];
}
