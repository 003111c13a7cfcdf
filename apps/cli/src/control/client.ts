import { request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";
import { ProjectFolder } from "@ambience/server/project";
import type { NodeMetrics, RevocationReceipt, Trace } from "@ambience/wasm-node";
import { findDeployment, type ProjectOptions } from "../arguments/project.ts";
import { type Control, readControl } from "./file.ts";

/** A call as it was typed. `run` reads it, since only it knows the plan that is running. */
export interface TypedCall {
  target: string;
  words: string[];
  within?: string;
}

export type Question =
  | ({ type: "call"; trace: boolean } & TypedCall)
  | { type: "stats"; traces: number }
  | { type: "revoke"; instance: string };

/** `value` is JSON already, so that a 64-bit integer stays exact. */
export type CallAnswer = { trace?: Trace } & (
  | { type: "result"; value: string }
  | { type: "error"; message: string }
);

export type Stats = { type: "stats"; nodes: NodeMetrics[]; traces: Trace[] };

type Receipts = { type: "receipts"; receipts: RevocationReceipt[] };

export type Answer = CallAnswer | Stats | Receipts | { type: "refused"; message: string };

const greetingMillis = 5000;

/** The cluster that `run` keeps for this project, if it answers. */
export async function findRunning(root: string): Promise<Control | undefined> {
  const control = await readControl(root);
  if (!control) return undefined;
  const answer = await ask(control, undefined, AbortSignal.timeout(greetingMillis)).catch(() => {});
  return (answer as Partial<Control> | undefined)?.pid === control.pid ? control : undefined;
}

export async function requireRunning(
  dir: string | undefined,
  options: ProjectOptions,
): Promise<Control> {
  const folder = await ProjectFolder.open(dir ?? ".");
  const running = await findRunning(folder.root);
  if (!running) {
    const { isDeployed } = await import("@ambience/server/hub");
    const hint = (await isDeployed(folder.root))
      ? " `ambience call --field` reaches the field."
      : "";
    throw new Error(`Nothing is running in ${folder.root}. \`ambience run\` starts it.${hint}`);
  }
  const wanted = options.deployment && (await findDeployment(folder, options.deployment));
  if (wanted && wanted !== running.deployment) {
    throw new Error(`The cluster is running ${running.deployment}, not ${wanted}.`);
  }
  return running;
}

export function sendCall(control: Control, call: TypedCall, trace: boolean): Promise<CallAnswer> {
  return put(control, { type: "call", trace, ...call }) as Promise<CallAnswer>;
}

export function askForStats(control: Control, traces: number): Promise<Stats> {
  return put(control, { type: "stats", traces }) as Promise<Stats>;
}

/** Has the cluster take the project's list. Gives the answers of the nodes that guard `instance`. */
export async function pushRevoked(
  control: Control,
  instance: string,
): Promise<RevocationReceipt[]> {
  return ((await put(control, { type: "revoke", instance })) as Receipts).receipts;
}

async function put(control: Control, question: Question): Promise<Answer> {
  const answer = (await ask(control, question).catch(() => {
    throw new Error("The cluster stopped before it answered.");
  })) as Answer;
  if (answer.type === "refused") throw new Error(answer.message);
  return answer;
}

/** Not `fetch`, which gives up after five minutes: a call's deadline may be longer. */
function ask(
  { port, token }: Control,
  question?: Question,
  signal?: AbortSignal,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}` };
    const method = question ? "POST" : "GET";
    httpRequest({ host: "127.0.0.1", port, method, headers, signal, agent: false }, (response) =>
      resolve(json(response)),
    )
      .on("error", reject)
      .end(question && JSON.stringify(question));
  });
}
