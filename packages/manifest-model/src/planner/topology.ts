// Networks, the nodes on them, and the ways between those.

import type { NetworkKind } from "../hardware/types.ts";
import { idOf } from "../names.ts";
import { Router } from "../plan/routes/router.ts";
import type { PlannedNetwork, PlannedNode, Security } from "../plan/types.ts";
import { platformNamed, platforms } from "../platforms.ts";
import type { WrittenManifest, WrittenNetwork, WrittenNode } from "../project/manifest.ts";
import {
  anyNumber,
  bitRate,
  duration,
  KiB,
  MiB,
  probability,
  size,
  wholeNumber,
} from "../quantities.ts";
import type { Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import type { Entry } from "../yaml/tree.ts";
import { readSecurity } from "./access/security.ts";
import { routeAdvice } from "./route-advice.ts";
import { readSleep } from "./sleep.ts";

export interface Topology {
  networks: Map<string, PlannedNetwork>;
  /** A node whose platform is unknown has a key and no value. */
  nodes: Map<string, PlannedNode | undefined>;
  /** The nodes that have a value. */
  soundNodes: PlannedNode[];
  router: Router;
  /** Says what would create a route that is missing. */
  advise(client: string, server: string): string | undefined;
  /** False if a faulty node or link was left out, so that a missing route may be its echo. */
  complete: boolean;
}

/** What every XBee can carry, and so what the frame format is made to fit. */
const leastMtu = 95;
export const mtus = size(leastMtu, MiB);
/** The band ends at 2483.5 MHz. */
const lastFreeChannel = 83;

type Traits = Pick<PlannedNetwork, "mtu" | "bitsPerSecond" | "latencyMicros">;
export const kindDefaults: Record<NetworkKind, Traits> = {
  udp: { mtu: 1200, bitsPerSecond: 100e6, latencyMicros: 500 },
  websocket: { mtu: 16 * KiB, bitsPerSecond: 100e6, latencyMicros: 1000 },
  serial: { mtu: 256, bitsPerSecond: 115_200, latencyMicros: 1000 },
  radio: { mtu: 240, bitsPerSecond: 1e6, latencyMicros: 500 },
  xbee: { mtu: leastMtu, bitsPerSecond: 250e3, latencyMicros: 10_000 },
};

export function planTopology(reader: Reader, manifest: WrittenManifest): Topology {
  const networks = new Map(manifest.networks.map((n) => [n.name.text, planNetwork(reader, n)]));
  const security = readSecurity(reader, manifest.security);
  const nodes = new Map(
    manifest.nodes.map((n) => [n.name.text, planNode(reader, n, networks, security)]),
  );
  const complete = manifest.nodes.every(
    ({ name, links }) => nodes.get(name.text)?.links.length === links.length,
  );
  const soundNodes = [...nodes.values()].flatMap((node) => node ?? []);
  const router = new Router(networks.values(), soundNodes);
  const advise = routeAdvice(networks, soundNodes);
  return { networks, nodes, soundNodes, router, advise, complete };
}

function planNetwork(reader: Reader, { name, kind, settings }: WrittenNetwork): PlannedNetwork {
  // The nRF's radio tunes from 2400 to 2500 MHz, in steps of one.
  const channel = reader.quantity(settings.channel, wholeNumber(0, 100));
  if (settings.channel && kind !== "radio") {
    const message = `'channel' has no effect on a network of kind ${kind}`;
    reader.warning(settings.channel.key, "no-effect", message, "remove it");
  } else if (settings.channel && channel !== undefined && channel > lastFreeChannel) {
    const message = `channel ${channel} is ${2400 + channel} MHz, outside the licence-free band`;
    const hint = `choose one up to ${lastFreeChannel}, or leave it out`;
    reader.warning(settings.channel.value, "licensed-channel", message, hint);
  }
  return {
    name: name.text,
    kind,
    ...(kind === "radio" && channel !== undefined && { channel }),
    cost: reader.quantity(settings.cost, anyNumber(0, 1e9)) ?? 1000,
    mtu: reader.quantity(settings.mtu, mtus) ?? kindDefaults[kind].mtu,
    latencyMicros: reader.quantity(settings.latency, duration) ?? kindDefaults[kind].latencyMicros,
    jitterMicros: reader.quantity(settings.jitter, duration) ?? 0,
    bitsPerSecond: reader.quantity(settings.bandwidth, bitRate) ?? kindDefaults[kind].bitsPerSecond,
    loss: reader.quantity(settings.loss, probability) ?? 0,
    duplicate: reader.quantity(settings.duplicate, probability) ?? 0,
  };
}

function planNode(
  reader: Reader,
  node: WrittenNode,
  networks: Topology["networks"],
  usual: Security,
): PlannedNode | undefined {
  const sleep = readSleep(reader, node.sleep);
  const platform = platformNamed(node.platform.text);
  if (!platform) {
    const names = platforms.map(({ name }) => name);
    return reader.unknown(node.platform, "platform", names);
  }
  const links = node.links.flatMap(({ network: written, pins: _, ...link }) => {
    const network = networks.get(written.text);
    if (!network) reader.unknown(written, "network", networks.keys(), "add it under 'networks'");
    else if (platform.links.includes(network.kind)) return { network: network.name, ...link };
    else {
      reader.error(
        written,
        "unsupported-link",
        `node ${quote(node.name.text)} cannot join ${quote(network.name)}: ${platform.name} has no ${network.kind} link`,
        `${platform.name} has these links: ${platform.links.join(", ")}`,
      );
    }
    return [];
  });
  const name = node.name.text;
  const security = readSecurity(reader, node.security, usual);
  return {
    name,
    id: idOf(name),
    platform,
    links,
    security,
    ...(sleep && { sleep }),
    location: reader.locate(node.name),
  };
}

/** The node that speaks HTTP for an export or an import. */
export function readVia(reader: Reader, entry: Entry | undefined, { nodes }: Topology) {
  const via = reader.scalar(entry, "a nodejs node");
  if (!entry || !via) return undefined;
  if (!nodes.has(via.text)) return reader.unknown(via, "node", nodes.keys());
  const platform = nodes.get(via.text)?.platform.name;
  if (platform === "nodejs") return via.text;
  return platform === undefined
    ? undefined
    : reader.mismatch(entry, "a nodejs node", `it is a ${platform} node`);
}
