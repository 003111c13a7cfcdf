// The steps of a scenario that break a cluster, or mend it.

import type { Plan } from "../plan/types.ts";
import {
  bitRate,
  duration,
  formatBitRate,
  formatDuration,
  formatProbability,
  probability,
} from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";
import type { FaultStep, LinkConditions } from "./types.ts";

/** `key` is spelled as in the manifest's networks. */
export const conditionFields = [
  { key: "latency", name: "latencyMicros", quantity: duration, format: formatDuration },
  { key: "jitter", name: "jitterMicros", quantity: duration, format: formatDuration },
  { key: "bandwidth", name: "bitsPerSecond", quantity: bitRate, format: formatBitRate },
  { key: "loss", name: "loss", quantity: probability, format: formatProbability },
  { key: "duplicate", name: "duplicate", quantity: probability, format: formatProbability },
] as const;

const conditionKeys = conditionFields.map(({ key }) => key);

/** What may stand beside each verb. */
const optionsOf = {
  cut: ["at"],
  heal: ["at"],
  degrade: ["at", ...conditionKeys],
  crash: [],
  restart: ["background"],
  "power-off": [],
  "power-on": [],
} as const;

export const faultVerbs = Object.keys(optionsOf) as FaultStep["type"][];
export const faultOptions = optionsOf.degrade;

export function isFaultVerb(verb: string): verb is FaultStep["type"] {
  return faultVerbs.some((each) => each === verb);
}

/** Each key with its value, as a scenario spells them. */
export function describeConditions(conditions: Partial<LinkConditions>): [string, string][] {
  return conditionFields.flatMap(({ key, name, format }) => {
    const value = conditions[name];
    return value === undefined ? [] : [[key, format(value)]];
  });
}

export function readFault(
  reader: Reader,
  type: FaultStep["type"],
  step: Entry,
  plan: Plan,
): (FaultStep & { background?: true }) | undefined {
  const fields = reader.fields(step, [type, ...optionsOf[type]]);
  const choose = (what: string, among: readonly { name: string }[]) =>
    reader.choice(
      fields[type],
      what,
      among.map(({ name }) => name),
    );

  if (type === "crash") {
    // A group with no instance is in no image.
    const group = choose(
      "group",
      plan.groups.filter(({ instances }) => instances.length > 0),
    );
    return group === undefined ? undefined : { type, group };
  }
  if (type === "restart" || type === "power-off" || type === "power-on") {
    const node = choose("node", plan.nodes);
    const background = reader.boolean(fields.background);
    return node === undefined ? undefined : { type, node, ...(background && { background }) };
  }
  const network = choose("network", plan.networks);
  if (network === undefined) return undefined;
  const at = reader.choice(fields.at, "member", membersOf(network, plan));
  const part = { network, ...(at && { at }) };
  if (type !== "degrade") return { type, ...part };

  if (!conditionKeys.some((key) => fields[key])) {
    const message = `'degrade' needs one or more of: ${conditionKeys.join(", ")}`;
    return reader.error(step.key, "bad-step", message, "add one, such as 'loss: 20%'");
  }
  const conditions: Partial<LinkConditions> = {};
  for (const { key, name, quantity } of conditionFields) {
    const value = reader.quantity(fields[key], quantity);
    if (value !== undefined) conditions[name] = value;
  }
  return { type, ...part, conditions };
}

function membersOf(network: string, { nodes }: Plan): string[] {
  const members = nodes.filter(({ links }) => links.some((link) => link.network === network));
  return members.map(({ name }) => name);
}
