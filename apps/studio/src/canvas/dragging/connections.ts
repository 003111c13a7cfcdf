// What it means to drag from a handle and let go.

import { type Entity, type Manifest, platformNamed } from "@ambience/manifest-model";
import type { Model } from "../../project/project.ts";
import { fits, needOf, serversFor, serversOf } from "../../project/wiring.ts";
import type { Wire } from "../../shell/view.ts";
import { networkTitles } from "../../wording.ts";
import type { Proposal } from "./drops.ts";
import type { Hit } from "./hit-test.ts";

/** The slot, node or network whose handle is being dragged. */
export type Origin = Entity | Wire;

const refusal = (words: string): Proposal => ({ words, edits: [] });

/** The whole of a box takes a connection, so that there is no small dot to hit. */
export function connectionOf(origin: Origin, hit: Hit, model: Model): Proposal | undefined {
  if (origin.kind === "wire") return wireTo(origin, hit, model);
  const { node, network }: Hit = { ...hit, [origin.kind]: origin.name };
  if (node === undefined || network === undefined) return undefined;
  const obstacle = joinObstacle(model.manifest, node, network);
  if (obstacle) return refusal(obstacle);
  return {
    words: `Join ${node} to ${network}`,
    edits: [{ type: "join", node, network }],
    target:
      origin.kind === "node" ? { kind: "network", name: network } : { kind: "node", name: node },
  };
}

function wireTo({ client, slot }: Wire, hit: Hit, model: Model): Proposal | undefined {
  const instance = model.manifest.instances.find(({ name }) => name === client);
  const aimedAt = hit.service?.name ?? hit.device;
  if (!instance || hit.node === undefined || aimedAt === client) return undefined;
  const needed = needOf(model, instance, slot);
  if (!needed) return refusal(`The service ${instance.service} has no slot ${slot}.`);

  // A device that is not in use has no box yet, so its node's card stands for what is on it.
  const server = serversOf(model).find((each) =>
    aimedAt
      ? each.name === aimedAt
      : each.node === hit.node && each.name !== client && fits(each, needed),
  );
  if (!server) return refusal(`Nothing on ${hit.node} implements ${needed.name}.`);
  if (!fits(server, needed)) {
    const provided = server.implements?.name ?? "nothing that is known";
    return refusal(`${slot} needs ${needed.name}, but ${server.name} implements ${provided}.`);
  }
  return {
    words: `Wire to ${server.name}`,
    edits: [{ type: "wire", client, slot, server: server.name }],
    target: aimedAt ? { kind: "instance", name: aimedAt } : { kind: "node", name: hit.node },
  };
}

function joinObstacle({ nodes, networks }: Manifest, node: string, network: string) {
  const entry = nodes.find(({ name }) => name === node);
  if (entry?.networks.some(({ name }) => name === network)) {
    return `${node} is on ${network} already.`;
  }
  const platform = platformNamed(entry?.platform);
  const kind = networks.find(({ name }) => name === network)?.kind;
  if (!platform || !kind || platform.links.includes(kind)) return undefined;
  const links = platform.links.map((each) => networkTitles[each]).join(", ");
  return `${platform.title} has no ${networkTitles[kind]} link, only ${links}.`;
}

/** The boxes that would take the connection. */
export function takersOf(origin: Origin, model: Model): Entity[] {
  const { manifest } = model;
  if (origin.kind === "wire") {
    const client = manifest.instances.find(({ name }) => name === origin.client);
    return (client ? serversFor(model, client, origin.slot) : []).flatMap(({ name, node }) => [
      { kind: "instance", name },
      { kind: "node", name: node },
    ]);
  }
  const kind = origin.kind === "node" ? "network" : "node";
  return manifest[`${kind}s`].flatMap(({ name }) =>
    connectionOf(origin, { [kind]: name }, model)?.target ? { kind, name } : [],
  );
}

/** For someone who has let go where nothing takes the connection. */
export function adviceFor({ kind }: Origin): string {
  if (kind === "wire") {
    return "Let go on the service that this one should call, or on a board that has such a device.";
  }
  return kind === "node"
    ? "Let go on a network. Nodes reach each other through one."
    : "Let go on the node that should join this network.";
}
