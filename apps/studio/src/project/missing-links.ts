// Wires whose ends cannot reach each other, and the edits that would give them a route.

import {
  freeName,
  type Manifest,
  type ManifestEdit,
  type NetworkKind,
  nodeOf,
  platformNamed,
  serverFrom,
} from "@ambience/manifest-model";
import { isBoard, namePrefixes, networkTitles } from "../wording.ts";
import type { Model } from "./project.ts";
import { bindingOf, fits, needOf, serversOf } from "./wiring.ts";

type Node = Manifest["nodes"][number];

interface Cure {
  /** Starts with a verb, such as "Join hub to usb". */
  title: string;
  edits: ManifestEdit[];
}

export interface MissingLink {
  client: string;
  slot: string;
  server: string;
  from: string;
  to: string;
  /** Absent if it would take another node. */
  cure?: Cure;
}

/** For a new network, the quickest first. */
const preferredKinds: NetworkKind[] = ["udp", "websocket", "radio", "serial", "xbee"];

export function missingLinks(model: Omit<Model, "interfaces">): MissingLink[] {
  const { manifest } = model;
  const servers = new Map(serversOf(model).map((server) => [server.name, server]));
  const nodes = new Map(manifest.nodes.map((node) => [node.name, node]));
  return manifest.instances.flatMap((instance) =>
    Object.entries(instance.deps).flatMap(([slot, written]): MissingLink[] => {
      const client = instance.name;
      if (bindingOf(model, client, slot)) return [];
      const home = nodeOf(manifest, instance);
      const server = servers.get(serverFrom(home, written));
      const [from, to] = [nodes.get(home), nodes.get(server?.node ?? "")];
      if (!server || !from || !to || from === to) return [];
      if (!fits(server, needOf(model, instance, slot))) return [];
      const cure = linkUp(manifest, from, to) ?? linkThrough(manifest, from, to);
      return [{ client, slot, server: server.name, from: from.name, to: to.name, cure }];
    }),
  );
}

const kindsOf = (node: Node) => platformNamed(node.platform)?.links ?? [];
const linkOf = (node: Node, network: string) => node.networks.find(({ name }) => name === network);

/** Lets `from` call `to` in one hop, over a network that one of them is on if that can be. */
function linkUp(manifest: Manifest, from: Node, to: Node): Cure | undefined {
  // Tabs cannot listen.
  if (from.platform === "browser" && to.platform === "browser") return undefined;
  const ends = [from, to];
  const kinds = preferredKinds.filter((kind) => ends.every((end) => kindsOf(end).includes(kind)));
  const networks = manifest.networks.filter(({ kind }) => kinds.includes(kind));
  const outsiders = (network: string) => ends.filter((end) => !linkOf(end, network));

  const shared = networks.find(({ name }) => outsiders(name).length === 0)?.name;
  if (shared) {
    return {
      title: `Let ${from.name} call ${to.name} on ${shared}`,
      edits: roles(shared, from, to),
    };
  }

  // A real board has the hardware for one network of each kind, and a cable has two ends.
  const isTaken = (end: Node, kind: NetworkKind) =>
    isBoard(platformNamed(end.platform)) &&
    networks.some((each) => each.kind === kind && linkOf(end, each.name));
  const isFull = (name: string) => manifest.nodes.filter((node) => linkOf(node, name)).length > 1;
  for (const { name: network, kind } of networks) {
    const [joiner, second] = outsiders(network);
    if (!joiner || second || isTaken(joiner, kind) || (kind === "serial" && isFull(network))) {
      continue;
    }
    const join: ManifestEdit = { type: "join", node: joiner.name, network };
    return {
      title: `Join ${joiner.name} to ${network}`,
      edits: [join, ...roles(network, from, to)],
    };
  }

  const kind = kinds.find((each) => !ends.some((end) => isTaken(end, each))) ?? kinds[0];
  if (!kind) return undefined;
  const network = freeName(manifest, namePrefixes[kind] ?? kind);
  return {
    title: `Link ${from.name} and ${to.name} by ${networkTitles[kind]}`,
    edits: [
      { type: "add-network", name: network, kind },
      ...ends.map(({ name }): ManifestEdit => ({ type: "join", node: name, network })),
    ],
  };
}

/** Lifts the roles that keep `from` from calling `to`. */
function roles(network: string, from: Node, to: Node): ManifestEdit[] {
  const lift = (node: Node, obstacle: string): ManifestEdit[] =>
    linkOf(node, network)?.role === obstacle
      ? [{ type: "set", kind: "node", name: node.name, field: ["networks", network, "role"] }]
      : [];
  return [...lift(from, "serves"), ...lift(to, "calls")];
}

/** Node.js has a kind of link in common with every platform, so it can forward between any two. */
function linkThrough(manifest: Manifest, from: Node, to: Node): Cure | undefined {
  const relay = manifest.nodes.find(({ platform }) => platform === "nodejs");
  const first = relay && linkUp(manifest, from, relay);
  const second = relay && linkUp(manifest, relay, to);
  if (!first || !second) return undefined;
  // Between two tabs, both halves ask for the same network.
  const distinct = new Map([...first.edits, ...second.edits].map((it) => [JSON.stringify(it), it]));
  const title = `Link ${from.name} and ${to.name} through ${relay.name}`;
  return { title, edits: [...distinct.values()] };
}
