// A scenario's `fixed`: the site that it takes place on, which no manifest can edit away.

import { namesOf } from "../names.ts";
import type { Plan, PlannedNetwork, PlannedNode } from "../plan/types.ts";
import { kindDefaults, mtus } from "../planner/topology.ts";
import { networkKinds, platforms } from "../platforms.ts";
import { conditionFields } from "../scenario/fault-steps.ts";
import type { FixedLink, Scenario } from "../scenario/types.ts";
import type { Fields, Reader } from "../yaml/reader.ts";
import type { Entry } from "../yaml/tree.ts";
import { claim, type PlanStep } from "./claim.ts";
import { placedKeys, placementClaims } from "./placed.ts";

export const fixedKeys = ["networks", "nodes", "instances"] as const;

export function readFixed(
  reader: Reader,
  { networks, nodes, instances }: Fields<(typeof fixedKeys)[number]>,
  plan: Plan,
): { claims: PlanStep[]; links: FixedLink[] } {
  const noOthers = (section: Entry | undefined, what: string, planned: { name: string }[]) => {
    const known = reader.entries(section).map(({ key }) => key.text);
    const extra = namesOf(planned).find((name) => !known.includes(name));
    const choices = known.join(", ") || "none";
    return claim(reader, section, extra && `${extra} is not one of the fixed ${what}s: ${choices}`);
  };
  // A deployment may do without a network or a node of the site.
  const links = reader
    .named(networks)
    .flatMap((entry) => readNetwork(reader, entry, namedBy(entry, plan.networks)));
  const claims = [
    noOthers(networks, "network", plan.networks),
    links.flatMap((each) => each.claims),
    noOthers(nodes, "node", plan.nodes),
    reader.named(nodes).flatMap((entry) => readNode(reader, entry, namedBy(entry, plan.nodes))),
    reader.named(instances).flatMap((entry) => {
      const fields = reader.fields(entry, placedKeys);
      const instance = namedBy(entry, plan.instances);
      if (instance) return placementClaims(reader, fields, instance, plan);
      return claim(reader, entry, `the deployment needs an instance named ${entry.key.text}`);
    }),
  ].flat();
  return { claims, links: links.map(({ link }) => link) };
}

function namedBy<T extends { name: string }>({ key }: Entry, planned: T[]): T | undefined {
  return planned.find(({ name }) => name === key.text);
}

function readNetwork(reader: Reader, entry: Entry, network?: PlannedNetwork) {
  const name = entry.key.text;
  const keys = conditionFields.map(({ key }) => key);
  const fields = reader.fields(entry, ["kind", "mtu", ...keys], ["kind"]);
  const kind = reader.choice(fields.kind, "network kind", networkKinds);
  if (!kind) return [];
  const { mtu: usualMtu, ...usual } = kindDefaults[kind];
  const conditions = { ...usual, jitterMicros: 0, loss: 0, duplicate: 0 };
  for (const { key, name, quantity } of conditionFields) {
    conditions[name] = reader.quantity(fields[key], quantity) ?? conditions[name];
  }
  const first = keys.map((key) => fields[key]).find(Boolean);
  const link = { network: name, conditions, ...(first && { location: reader.locate(first.key) }) };

  // These two are built into the images, so they cannot be imposed as the conditions are.
  const mtu = reader.quantity(fields.mtu, mtus) ?? usualMtu;
  if (!network) return { claims: [], link };
  const claims = [
    claim(
      reader,
      fields.kind,
      network.kind !== kind && `${name} is of kind ${network.kind}, but is fixed as ${kind}`,
    ),
    claim(
      reader,
      fields.mtu ?? entry,
      network.mtu !== mtu && `${name} has an mtu of ${network.mtu}, but it is fixed at ${mtu}`,
    ),
  ].flat();
  return { claims, link };
}

function readNode(reader: Reader, entry: Entry, node?: PlannedNode): PlanStep[] {
  const fields = reader.fields(entry, ["platform", "networks"], ["platform"]);
  const platform = reader.choice(fields.platform, "platform", namesOf(platforms));
  const reach = reader.items(fields.networks).flatMap((item) => reader.scalar(item)?.text ?? []);
  if (!node) return [];
  const { name, links } = node;
  const beyond = links.find(({ network }) => !reach.includes(network))?.network;
  return [
    claim(
      reader,
      fields.platform,
      platform !== node.platform.name &&
        `${name} is a ${node.platform.name}, but is fixed as a ${platform}`,
    ),
    claim(
      reader,
      fields.networks,
      beyond &&
        `${name} is out of reach of ${beyond}: it can join ${reach.join(", ") || "nothing"}`,
    ),
  ].flat();
}

/** The plan to simulate the scenario with. The images are still those of `plan`. */
export function planUnder({ links = [] }: Scenario, plan: Plan): Plan {
  const networks = plan.networks.map((network) => ({
    ...network,
    ...links.find((link) => link.network === network.name)?.conditions,
  }));
  return { ...plan, networks };
}
