// An owner's call to a deployed instance, which the hub passes to an agent.

import { limits, type Question } from "@ambience/agent/protocol";
import type { FieldCall, FieldCallAnswer } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import { hostOf } from "./agents/orders.ts";
import type { HubContext } from "./context.ts";
import { hubLimits } from "./limits.ts";
import type { Records } from "./records/records.ts";

const usualDeadlineMicros = 5_000_000;
/** For the question and its reply to travel. */
const travelMillis = 10_000;

export async function callField(hub: HubContext, call: FieldCall): Promise<FieldCallAnswer> {
  const { withinMicros = usualDeadlineMicros } = call;
  if (call.with.length > limits.valueCharacters) {
    const most = `${limits.valueCharacters} characters`;
    throw new Refusal(413, `A call through the hub may have at most ${most} of arguments.`);
  }
  if (withinMicros > hubLimits.longestCallMicros) {
    const most = `${hubLimits.longestCallMicros / 1e6} s`;
    throw new Refusal(400, `A call through the hub may have a deadline of at most ${most}.`);
  }
  const { agent, ...entry } = await entryFor(hub.records, call.instance);
  if (hub.records.hearing.isAway(agent)) {
    throw new Refusal(409, `The agent ${agent}, which has ${entry.node}, is away.`);
  }
  const question: Question = { type: "call", ...call, ...entry, withinMicros };
  const reply = await hub.questions.ask(agent, question, withinMicros / 1000 + travelMillis);
  if (reply?.type === "result") return { type: "result", value: reply.value };
  if (reply?.type === "refused") throw new Refusal(400, reply.reason);
  return { type: "error", error: reply?.type === "error" ? reply.error : "timeout" };
}

/**
 * Where the call enters. While an instance moves, that is its new place as soon as it runs there.
 * A board that no agent owns is called as one of its clients.
 */
async function entryFor(records: Records, instance: string) {
  const entries = [];
  for (const { node, target } of records.orders.value.assignments) {
    const agent = target && hostOf(records, node, target)?.id;
    if (!agent) continue;
    const { instances, bindings } = await records.releases.planOf(target);
    const isHere = (name: string) =>
      instances.some((one) => one.name === name && one.node === node);
    const isReady = records.hearing.nodes.get(node)?.identity === target.identity;
    const isGoal = target.release === (records.running?.to ?? target.release);
    const client = bindings.find((each) => each.server === instance && isHere(each.client))?.client;
    if (isHere(instance)) entries.push({ rank: isReady ? Number(!isGoal) : 3, agent, node });
    else if (client) entries.push({ rank: isReady ? 2 : 4, agent, node, as: client });
  }
  const [best] = entries.sort((a, b) => a.rank - b.rank);
  if (best) return { agent: best.agent, node: best.node, as: best.as };
  throw new Refusal(404, `No agent's node has ${instance}, or a service that is wired to it.`);
}
