import { request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";
import { type Control, readControl } from "./file.ts";

/** A call as it was typed. `run` reads it, since only it knows the plan that is running. */
export interface TypedCall {
  target: string;
  words: string[];
  within?: string;
}

export type CallAnswer =
  /** `value` is JSON already, so that a 64-bit integer stays exact. */
  { type: "result"; value: string } | { type: "error" | "refused"; message: string };

const greetingMillis = 5000;

/** The cluster that `run` keeps for this project, if it answers. */
export async function findRunning(root: string): Promise<Control | undefined> {
  const control = await readControl(root);
  if (!control) return undefined;
  const answer = await ask(control, undefined, AbortSignal.timeout(greetingMillis)).catch(() => {});
  return (answer as Partial<Control> | undefined)?.pid === control.pid ? control : undefined;
}

export async function sendCall(control: Control, call: TypedCall): Promise<CallAnswer> {
  try {
    return (await ask(control, call)) as CallAnswer;
  } catch {
    throw new Error("The cluster stopped before it answered.");
  }
}

/** Not `fetch`, which gives up after five minutes: a call's deadline may be longer. */
function ask({ port, token }: Control, call?: TypedCall, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}` };
    const method = call ? "POST" : "GET";
    httpRequest({ host: "127.0.0.1", port, method, headers, signal, agent: false }, (response) =>
      resolve(json(response)),
    )
      .on("error", reject)
      .end(call && JSON.stringify(call));
  });
}
