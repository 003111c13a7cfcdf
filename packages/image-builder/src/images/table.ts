// The table that is stamped into a node's image. kernel/node/table.hpp reads it.

import { describeInterface, factType, type Keyring, TAG_BYTES } from "@ambience/caplets";
import { hashName } from "@ambience/lidl-lang";
import {
  accessOf,
  definitionOf,
  findProcedure,
  idOf,
  type NodeAccess,
  named,
  type Plan,
  type PlannedGroup,
  type PlannedNetwork,
  type PlannedNode,
  type Route,
  routeId,
  routingOf,
} from "@ambience/manifest-model";
import { sha256 } from "../cache.ts";
import { words } from "../formats/bytes.ts";
import type { Limits } from "./memory.ts";
import { hopWords, innerHopWords, sleepRowsOf, toMillis } from "./sleep-rows.ts";

const FORMAT = 1;
export const IDENTITY_OFFSET = 8;
export const IDENTITY_BYTES = 32;
export const HEAD_BYTES = 160;
/** `local_row::imported`. */
const NO_GROUP = 0xffff_ffff;
/** `local_row::in_kernel`. */
const IN_KERNEL = NO_GROUP - 1;

export interface PlacedGroup {
  group: PlannedGroup;
  memory: number;
  ramStart?: number;
  flashStart?: number;
  /** RBAR and RASR of each, on a board. */
  regions?: number[][];
}

interface LinkRow {
  network: PlannedNetwork;
  settings: number[];
}

/** Of a board or a VM, which drives its links itself. */
export interface DrivenLinks {
  /** The serial network on the UART that leads to a board's USB port. */
  console: string | undefined;
  rows: LinkRow[];
}

interface TableRequest {
  plan: Plan;
  node: PlannedNode;
  groups: PlacedGroup[];
  kernelMemory: number;
  limits: Limits;
  /** Absent for the simulator, which writes keys of its own over the end of the table. */
  keyring: Keyring | undefined;
  links?: DrivenLinks | undefined;
}

/** The identity is the hash of `code` and of the table while that field is still zero. */
export function stampTable(request: TableRequest, code: Uint8Array[]) {
  const table = encodeTable(request);
  const identity = sha256(...code, table);
  table.set(Buffer.from(identity, "hex"), IDENTITY_OFFSET);
  return { table, identity };
}

/** What follows the table's head. Adding to it gives an `extent`: an offset and a count. */
class Body {
  readonly parts: Uint8Array[] = [];
  #end = HEAD_BYTES;

  addBytes(bytes: Uint8Array, count = bytes.length): number[] {
    const padded = Buffer.concat([bytes], 4 * Math.ceil(bytes.length / 4));
    this.parts.push(padded);
    this.#end += padded.length;
    return [this.#end - padded.length, count];
  }

  addRows(rows: number[][]): number[] {
    return this.addBytes(Buffer.concat(rows.map((row) => words(...row))), rows.length);
  }
}

function encodeTable(request: TableRequest): Uint8Array {
  const { plan, node, groups, kernelMemory, limits, links, keyring } = request;
  const access = accessOf(plan, node);
  const body = new Body();
  const lists = [
    groups.map(groupRow),
    ...accessRowsOf(request, access, body),
    ...routeRowsOf(request, access),
    ...linkRowsOf(links?.rows ?? []),
    groups.flatMap(({ regions = [] }, index) => regions.map((region) => [index, ...region])),
    factRowsOf(request),
    sleepRowsOf(plan, node, access, body),
  ];
  const keys = access.keys(keyring);
  const extents = [
    ...lists.flatMap((rows) => body.addRows(rows)),
    ...body.addBytes(keys, keys.length / TAG_BYTES),
  ];
  return Buffer.concat([
    words(FORMAT, node.id),
    new Uint8Array(IDENTITY_BYTES),
    words(kernelMemory, limits.messageBytes, limits.openCalls, limits.callBudget),
    words(links?.console === undefined ? 0 : idOf(links.console), access.terms, ...extents),
    ...body.parts,
  ]);
}

/** What must stay the same, beside its code, for a group to keep running under a new table. */
export function groupSettings({ group, memory }: PlacedGroup): number[] {
  return groupRow({ group, memory });
}

function groupRow({ group, memory, ramStart = 0, flashStart = 0 }: PlacedGroup): number[] {
  const millis = [group.watchdogMicros, group.backoffMicros].map(toMillis);
  return [idOf(group.name), Number(group.kernel), memory, ramStart, flashStart, ...millis];
}

/** Two lists: the instances that are here, and what those may call. */
function accessRowsOf({ plan, groups }: TableRequest, access: NodeAccess, body: Body) {
  const groupOf = new Map(
    groups.flatMap(({ group }, index) => group.instances.map((name) => [name, index])),
  );
  const interfaces = new Map<string, number[]>();
  const locals = access.served.map(({ instance, key }) => {
    const { name, id, inKernel, earlier } = instance;
    const service = earlier ? `${instance.service} as it was` : instance.service;
    const described = describeInterface(definitionOf(plan, instance).implements);
    const extent = interfaces.get(service) ?? body.addRows(described.map((word) => [word]));
    interfaces.set(service, extent);
    return [id, inKernel ? IN_KERNEL : (groupOf.get(name) ?? NO_GROUP), key, ...extent];
  });
  const grants = access.grants.map(({ binding: { client, server }, frames, key }) => [
    ...[groupOf.get(client) ?? NO_GROUP, idOf(server), idOf(client), key],
    ...body.addBytes(frames),
  ]);
  return [locals, grants];
}

/** Three lists: the instances that are elsewhere, the routes to them, and those through here. */
function routeRowsOf({ plan, node }: TableRequest, { peers }: NodeAccess): number[][][] {
  const { routes, remotes, forwards } = routingOf(plan, node);
  const firstHop = ({ path, first }: Route) =>
    path.length === 3 && named(plan.nodes, first.neighbour).sleep
      ? innerHopWords(node)
      : hopWords(first);
  return [
    remotes.map((remote) => [idOf(remote.instance), idOf(remote.node)]),
    peers.flatMap(({ node: peer, key, terms }) =>
      routes
        .filter(({ path }) => path.at(-1) === peer)
        .map((route) => [
          ...[routeId(route.path), idOf(peer), ...firstHop(route), route.mtu],
          ...[route.roundTripMicros, route.leastRoundTripMicros, route.frameMicros],
          ...[key, terms],
        ]),
    ),
    forwards.map(({ path, toServer, toClient }) => [
      routeId(path),
      ...hopWords(toServer),
      ...hopWords(toClient),
    ]),
  ];
}

/** Two lists: the links, and all their settings. */
function linkRowsOf(links: LinkRow[]): number[][][] {
  const allSettings: number[][] = [];
  const rows = links.map(({ network, settings }) => {
    const first = allSettings.length;
    allSettings.push(...settings.map((word) => [word]));
    return [idOf(network.name), network.mtu, first, settings.length];
  });
  return [rows, allSettings];
}

function factRowsOf({ plan, node }: TableRequest): number[][] {
  return (node.facts ?? []).map(({ name, instance, procedure, everyMicros }) => {
    const measure = findProcedure(plan, instance, procedure);
    const type = measure && factType(measure.result);
    if (!measure || type === undefined) throw new Error(`The plan cannot measure ${name}.`);
    return [hashName(name), idOf(instance), measure.fingerprint, type, toMillis(everyMicros)];
  });
}
