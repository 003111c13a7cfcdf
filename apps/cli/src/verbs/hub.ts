import { type Plan, parseDuration } from "@ambience/manifest-model";
import { type HubClient, readField } from "@ambience/server/hub";
import type { ProjectFolder } from "@ambience/server/project";
import type { Enrolment, FieldLogLine } from "@ambience/studio-api";
import { openProject, type ProjectOptions, planProject } from "../arguments/project.ts";
import { requireHub } from "../field/reaching.ts";
import { differences, printSafely, printStatus } from "../field/status.ts";
import { printJson, printTable } from "../output.ts";

type Json = { json?: boolean };
type NodeOptions = ProjectOptions & { node?: string[] };

export async function enrol(
  dir: string | undefined,
  options: NodeOptions & Json & { expires?: string },
): Promise<void> {
  const micros = options.expires === undefined ? undefined : parseDuration(options.expires);
  if (options.expires !== undefined && !micros) {
    throw new Error(`--expires takes a time such as 10m or 2d, not "${options.expires}".`);
  }
  const folder = await openProject(dir);
  const hub = await requireHub(folder);
  const { nodes, plan } = await chooseNodes(folder, hub, options);
  const lastsSeconds = micros && Math.ceil(micros / 1e6);
  const made = await hub.ask<Enrolment>("POST", "/api/field/enrolments", { nodes, lastsSeconds });
  if (options.json) return printJson(made);

  const where = made.hub.isLoopback ? "in another terminal" : "on the host";
  console.log(`Run this ${where}, and leave it running. It will run ${nodes.join(", ")}.`);
  console.log(`\n  ${made.command}\n`);
  const boards = plan.nodes.filter(({ name, platform }) => platform.memory && nodes.includes(name));
  if (boards.length > 0) {
    const names = boards.map(({ name }) => name).join(", ");
    console.log(`With no real board at hand, add --emulate-boards, and it emulates ${names}.`);
  }
  console.log(`The code works once, until ${dateOf(made.expiresAt)}. Keep it as a password.`);
  console.log("Then `ambience rollout` deploys the project.");
}

export async function assign(words: string[], options: NodeOptions): Promise<void> {
  const { folder, hub, agent, path } = await openAgent(words);
  const { nodes } = await chooseNodes(folder, hub, options);
  await hub.ask("POST", `${path}/nodes`, { nodes });
  console.log(`The agent ${agent} now has ${nodes.join(", ")}.`);
}

export async function remove(words: string[]): Promise<void> {
  const { hub, agent, path } = await openAgent(words);
  await hub.ask("DELETE", path);
  console.log(`The hub no longer serves the agent ${agent}.`);
  console.log("Its nodes run on, with their keys, until it is stopped on its host.");
}

async function openAgent(words: string[]) {
  if (words.length > 2) throw new Error("Name one agent, after the project's folder if any.");
  const agent = words.at(-1) ?? "";
  const folder = await openProject(words.at(-2));
  const path = `/api/field/agents/${encodeURIComponent(agent)}`;
  return { folder, hub: await requireHub(folder), agent, path };
}

/** Those that were named, or else all that have no agent. */
async function chooseNodes(
  folder: ProjectFolder,
  hub: HubClient,
  { node: named, deployment }: NodeOptions,
): Promise<{ nodes: string[]; plan: Plan }> {
  const { agents, releases, current, ...field } = await hub.state();
  const deployed = releases.find(({ number }) => number === current)?.deployment;
  const { plan } = await planProject(folder.root, { deployment: deployment ?? deployed });
  const drawn = plan.nodes.map(({ name }) => name);
  const known = [...new Set([...drawn, ...field.nodes.map(({ node }) => node)])];
  const unknown = named?.find((node) => !known.includes(node));
  if (unknown !== undefined) {
    throw new Error(`There is no node "${unknown}". Choose from: ${known.join(", ")}.`);
  }
  const nodes = named ?? drawn.filter((node) => !agents.some((each) => each.nodes.includes(node)));
  if (nodes.length > 0) return { nodes, plan };
  throw new Error("No node is without an agent. `ambience hub status` lists them.");
}

export async function status(dir: string | undefined, { json }: Json): Promise<void> {
  const folder = await openProject(dir);
  const state = await readField(folder.root);
  const drawing = await differences(folder, state);
  if (json) printJson({ ...state, drawing });
  else printStatus(state, drawing);
}

export async function releases(dir: string | undefined, { json }: Json): Promise<void> {
  const { releases, current, problems } = await readField((await openProject(dir)).root);
  for (const problem of problems) console.error(`warning: ${problem}`);
  if (json) return printJson({ current, releases });
  if (releases.length === 0) return console.log("There are none. `ambience rollout` makes one.");
  const rows = releases.map(({ number, createdAt, deployment, outcome }) => {
    const standing = number === current ? "current" : outcome.replace("-", " ");
    return [String(number), dateOf(createdAt), deployment, standing];
  });
  printTable([["RELEASE", "MADE", "MANIFEST", "ROLLOUT"], ...rows]);
}

export async function logs(dir: string | undefined, options: NodeOptions & Json): Promise<void> {
  const hub = await requireHub(await openProject(dir));
  const { node: named = [] } = options;
  const { nodes } = await hub.state();
  const query = new URLSearchParams(named.map((node) => ["node", node]));
  const lines = await hub.ask<FieldLogLine[]>("GET", `/api/field/logs?${query}`);
  const unknown = named.find((name) => ![...nodes, ...lines].some(({ node }) => node === name));
  if (unknown !== undefined) throw new Error(`No node "${unknown}" is deployed.`);
  if (options.json) return printJson({ lines });
  if (lines.length === 0) console.error("Nothing has been logged since the hub started.");
  for (const { at, node, instance, text } of lines) {
    printSafely(`[${dateOf(at)} ${node}] ${instance}: ${text}`);
  }
}

/** In local time, such as 2026-03-01 14:05:09. */
function dateOf(millis: number): string {
  const local = new Date(millis - new Date(millis).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ");
}
