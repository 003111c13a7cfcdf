import { createInterface } from "node:readline/promises";
import { parseDuration } from "@ambience/manifest-model";
import { type HubClient, HubGone, readField } from "@ambience/server/hub";
import type { ProjectFolder } from "@ambience/server/project";
import {
  type BuiltPreview,
  longestSettleMicros,
  type PreviewEvent,
  type RolloutStatus,
} from "@ambience/studio-api";
import {
  findDeployment,
  openProject,
  type ProjectOptions,
  printProblems,
} from "../arguments/project.ts";
import { interruptibly, ProjectFault } from "../exit.ts";
import { type Ended, follow } from "../field/following.ts";
import { requireHub } from "../field/reaching.ts";
import { describeRollout, nodeProblems } from "../field/status.ts";
import { escapeControls, printJson, showStatus } from "../output.ts";

interface RolloutOptions extends ProjectOptions {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  to?: number;
  settle?: string;
  follow?: boolean;
  cancel?: boolean;
}

type Say = (line: string) => void;

export async function rollout(dir: string | undefined, options: RolloutOptions): Promise<void> {
  const settleMicros = readSettle(options.settle);
  const folder = await openProject(dir);
  const say: Say = (line) => (options.json ? console.error : console.log)(escapeControls(line));
  const result: { preview?: BuiltPreview; rollout?: RolloutStatus } = {};
  try {
    let id: string | undefined;
    if (options.cancel || options.follow) id = await findRunning(folder, options);
    else {
      const hub = await requireHub(folder);
      result.preview = await buildPreview(folder, hub, options);
      printPreview(result.preview, say);
      id = await start(hub, result.preview, { ...options, settleMicros }, say);
    }
    if (id === undefined) return;
    const ended = await followToTheEnd(folder, id, say);
    result.rollout = ended.rollout;
    conclude(ended, options, say);
  } finally {
    if (options.json && (result.preview || result.rollout)) printJson(result);
  }
}

function readSettle(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const micros = parseDuration(typed);
  if (micros !== undefined && micros <= longestSettleMicros) return micros;
  throw new Error(`--settle takes a time of at most 1h, such as 30s, not "${typed}".`);
}

async function findRunning(folder: ProjectFolder, { cancel }: RolloutOptions): Promise<string> {
  const found = cancel
    ? await (await requireHub(folder)).ask<RolloutStatus>("POST", "/api/field/rollouts/cancel", {})
    : (await readField(folder.root)).rollout;
  if (found) return found.progress.journal.id;
  throw new Error("There has been no rollout to follow.");
}

async function buildPreview(
  folder: ProjectFolder,
  hub: HubClient,
  { to, deployment }: RolloutOptions,
): Promise<BuiltPreview> {
  const request =
    to === undefined
      ? { deployment: deployment && (await findDeployment(folder, deployment)) }
      : { release: to };
  for await (const event of hub.lines<PreviewEvent>("POST", "/api/field/previews", request)) {
    showStatus(event.type === "progress" ? `[${event.done}/${event.total}] ${event.message}` : "");
    if (event.type === "progress") continue;
    printProblems(event.diagnostics);
    if (event.type === "failed") {
      throw event.message ? new Error(event.message) : new ProjectFault();
    }
    const { type: _, ...preview } = event;
    return preview;
  }
  throw new HubGone();
}

function printPreview({ from, to, deployment, preview, isEmpty }: BuiltPreview, say: Say): void {
  if (isEmpty) {
    say(`The field runs this already, as release ${from}.`);
    return;
  }
  say(
    `Release ${to}, of ${deployment}, ${from ? `replaces release ${from}` : "starts the field"}.`,
  );
  for (const { kind, text } of preview.notices) say(`  ${kind === "change" ? "-" : "!"} ${text}`);
  if (preview.waves.length > 0) say("In this order:");
  for (const [index, { text }] of preview.waves.entries()) say(`  ${index + 1}. ${text}`);
}

/** Gives the rollout's id, or nothing if there is to be none. */
async function start(
  hub: HubClient,
  { id, isEmpty, blockers }: BuiltPreview,
  { yes, dryRun, settleMicros }: RolloutOptions & { settleMicros?: number },
  say: Say,
): Promise<string | undefined> {
  if (isEmpty && !blockers.some(({ kind }) => kind === "rollout-running")) return undefined;
  if (blockers.length > 0) {
    throw new Error(["It cannot start yet.", ...blockers.map(({ text }) => text)].join("\n"));
  }
  if (dryRun || !(yes || (await isConfirmed()))) {
    say("Nothing was changed.");
    return undefined;
  }
  await hub.ask("POST", "/api/field/rollouts", { preview: id, settleMicros }).catch((error) => {
    // Whether it began is known once a hub is back.
    if (!(error instanceof HubGone)) throw error;
  });
  return id;
}

async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new Error("There is no terminal to ask at, so nothing was changed. --yes rolls it out.");
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close it with no answer.
  const answer = await new Promise<string>((resolve) => {
    terminal.on("close", () => resolve(""));
    terminal.question("Roll it out? [y/N] ").then(resolve, () => resolve(""));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function followToTheEnd({ root }: ProjectFolder, id: string, say: Say): Promise<Ended> {
  return interruptibly((signal) => {
    signal.addEventListener("abort", () =>
      say("The hub goes on with it. `ambience rollout --follow` watches again."),
    );
    return follow(root, id, say, signal);
  });
}

function conclude(ended: Ended, { cancel }: RolloutOptions, say: Say): void {
  const { state, stranded } = ended.rollout.progress.journal;
  const lines = [
    describeRollout(ended.rollout),
    ...stranded.map((node) => `${node} did not follow, and goes back when its agent reaches it.`),
  ].map(escapeControls);
  if (stranded.length > 0 || (state === "rolled-back" && !cancel)) {
    throw new ProjectFault(lines.join("\n"));
  }
  for (const line of [...lines, ...(ended.hub ? nodeProblems(ended) : [])]) say(line);
  if (ended.rollout.from === undefined && state === "finished") {
    say("`ambience hub status` shows the nodes, and `ambience call --field` calls a service.");
  }
}
