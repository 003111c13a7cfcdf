import { formatValue } from "@ambience/lidl-lang";
import { readRelease } from "@ambience/server/hub";
import type { FieldCall, FieldCallAnswer } from "@ambience/studio-api";
import { openProject } from "../arguments/project.ts";
import type { CallAnswer, TypedCall } from "../control/client.ts";
import { readCall } from "../control/read-call.ts";
import { requireHub } from "./reaching.ts";

/** The call is read by the plan that is deployed, whatever the drawing has become. */
export async function callField(dir: string, typed: TypedCall): Promise<CallAnswer> {
  const folder = await openProject(dir);
  const hub = await requireHub(folder);
  const { current } = await hub.state();
  if (current === undefined) throw new Error("Nothing is deployed. `ambience rollout` does that.");
  const { plan } = await readRelease(folder.root, current);
  const { instance, procedure, with: values = {}, withinMicros } = readCall(plan, typed);
  const call: FieldCall = { instance, procedure, with: formatValue(values), withinMicros };
  const answer = await hub.ask<FieldCallAnswer>("POST", "/api/field/calls", call);
  return answer.type === "result"
    ? { type: "result", value: answer.value }
    : { type: "error", message: `${typed.target} gave error ${answer.error}` };
}
