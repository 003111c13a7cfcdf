// What a rollout changes, and what state that costs.

import { distinct } from "@ambience/basics";
import { findNamed, named, type Plan } from "@ambience/manifest-model";
import type { Changes, InstanceChange, Notice } from "../change-types.ts";
import { wiresOf } from "../lookup.ts";
import type { Outline } from "../waves/outline.ts";
import { listed } from "./wording.ts";

export function notice(
  kind: Notice["kind"],
  text: string,
  nodes: (string | undefined)[],
  instances: string[] = [],
): Notice {
  return { kind, text, nodes: distinct(nodes.flatMap((node) => node ?? [])), instances };
}

const gains = { recoded: "new code", reconfigured: "a new config", rewired: "new wires" };

export function changeNotices({ from, to }: Outline, changes: Changes): Notice[] {
  // The kernel's own instances come and go with a node's settings.
  const instances = changes.instances.filter(({ instance }) =>
    [from, to].every(({ plan }) => !findNamed(plan.instances, instance)?.inKernel),
  );
  const statusOf = new Map(changes.nodes.map(({ node, status }) => [node, status]));
  const links = changes.links.filter(
    ({ node, kind }) => statusOf.get(node) !== kind, // A new node's links go without saying.
  );
  const mentioned = new Set([
    ...instances.flatMap((change) => [change.from, change.to]),
    ...links.map(({ node }) => node),
  ]);
  return [
    ...changes.nodes.flatMap(({ node, status }) =>
      status === "added" || status === "removed"
        ? notice("change", `The node ${node} is ${status}.`, [node])
        : [],
    ),
    ...links.map(({ node, network, kind }) => {
      const verb = kind === "added" ? "joins" : "leaves";
      return notice("change", `${node} ${verb} the network ${network}.`, [node]);
    }),
    ...instances.map((change) =>
      notice("change", describe(change, to.plan), [change.from, change.to], [change.instance]),
    ),
    ...changes.nodes.flatMap(({ node, parts, hostDiffers }) => {
      if (mentioned.has(node) || (parts.length === 0 && !hostDiffers)) return [];
      const what = parts.length > 0 ? listed(parts) : "neighbours, exports or imports";
      return notice("change", `${node} changes its ${what}.`, [node]);
    }),
    ...instances.flatMap((change) =>
      change.kinds.includes("moved") ? freshState(from.plan, to.plan, change) : [],
    ),
  ];
}

function describe({ instance, from, to, kinds }: InstanceChange, plan: Plan): string {
  if (kinds.includes("added")) return `${instance} is added on ${to}.`;
  if (kinds.includes("removed")) return `${instance} is removed from ${from}.`;
  const gained = Object.entries(gains).flatMap(([kind, words]) =>
    kinds.some((each) => each === kind) ? words : [],
  );
  const along = gained.length > 0 ? `, with ${listed(gained)}` : "";
  if (kinds.includes("moved")) return `${instance} moves from ${from} to ${to}${along}.`;
  if (kinds.includes("regrouped")) {
    const { group } = named(plan.instances, instance);
    const place = group === instance ? "a group of its own" : `the group ${group}`;
    return `${instance} moves to ${place} on ${to}${along}.`;
  }
  return `${instance}, on ${to}, gets ${listed(gained)}.`;
}

function freshState(from: Plan, to: Plan, change: InstanceChange): Notice {
  const { instance } = change;
  const kept = storageUnder(to, instance);
  const left = storageUnder(from, instance).filter((node) => !kept.includes(node));
  const stored = left.length > 0 ? ` Its stored data stays on ${listed(left)}.` : "";
  const text = `${instance} starts with fresh state on ${change.to}: nothing that it holds in memory on ${change.from} moves with it.${stored}`;
  return notice("fresh-state", text, [change.from, change.to], [instance]);
}

/** The nodes whose storage the instance's wires lead to, through stores or other services. */
function storageUnder(plan: Plan, instance: string): string[] {
  const reached = new Set([instance]);
  for (const name of reached) for (const { server } of wiresOf(plan, name)) reached.add(server);
  const instances = [...reached].map((name) => named(plan.instances, name));
  return distinct(
    instances.flatMap(({ node, device }) => (device?.kind === "storage" ? node : [])),
  );
}
