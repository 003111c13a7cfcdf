// The shape of deployment.yaml. Whether its names and settings make sense is the planner's job.

import { groupBy } from "@ambience/basics";
import type { NetworkKind } from "../hardware/types.ts";
import type { Role } from "../plan/types.ts";
import { networkKinds } from "../platforms.ts";
import { type Fields, parseBoolean, type Reader } from "../yaml/reader.ts";
import { quote } from "../yaml/report.ts";
import { blankAt, type Entry, findEntry, isNull, type Scalar, type Span } from "../yaml/tree.ts";
import {
  type groupSettings,
  manifestKeys,
  type networkSettings,
  sections,
} from "./manifest-keys.ts";

export const emptyManifest = "format: 1\n";

export interface Written {
  name: Scalar;
  /** The whole entry. */
  span: Span;
}

export interface WrittenNetwork extends Written {
  kind: NetworkKind;
  settings: Fields<(typeof networkSettings)[number]>;
}

interface WrittenLink {
  network: Scalar;
  role: Role;
  address?: string;
  pins?: { tx: Scalar; rx: Scalar };
}

export interface WrittenNode extends Written {
  platform: Scalar;
  links: WrittenLink[];
  /** The value of each is a map or blank. */
  devices: Entry[];
  facts: Entry[];
  security?: Entry;
  sleep?: Entry;
  /** Absent if they are off. */
  updates?: { key: Scalar; via?: Scalar };
}

interface WrittenGroup extends Written {
  node: Scalar;
  kernel: boolean;
  settings: Fields<(typeof groupSettings)[number]>;
}

export interface WrittenDependency {
  slot: Scalar;
  server: Scalar;
  allow?: Scalar[];
  where: { procedure?: Scalar; expression: Scalar }[];
}

export interface WrittenImport extends Written {
  fields: Fields<(typeof manifestKeys.import)[number]>;
}

export interface WrittenInstance extends Written {
  service: Scalar;
  in: Scalar;
  deps: WrittenDependency[];
  config?: Entry;
}

/** A manifest of the right shape, with every part still tied to its place in the text. */
export interface WrittenManifest {
  networks: WrittenNetwork[];
  nodes: WrittenNode[];
  groups: WrittenGroup[];
  instances: WrittenInstance[];
  imports: WrittenImport[];
  exports: Entry[];
  security?: Entry;
}

export function readManifest(reader: Reader): WrittenManifest | undefined {
  const top = reader.fields(reader.root, sections, ["format"]);
  const section = <T>(entry: Entry | undefined, read: (r: Reader, e: Entry) => T | undefined) =>
    reader.named(entry).flatMap((each) => read(reader, each) ?? []);
  const manifest = {
    networks: section(top.networks, readNetwork),
    nodes: section(top.nodes, readNode),
    groups: section(top.groups, readGroup),
    instances: section(top.instances, readInstance),
    imports: section(top.imports, readImport),
    exports: reader.entries(top.exports),
    security: top.security,
  };
  return reader.failed ? undefined : manifest;
}

function written({ key, value }: Entry): Written {
  return { name: key, span: { start: key.start, end: value.end } };
}

function readNetwork(reader: Reader, entry: Entry): WrittenNetwork | undefined {
  const { kind: kindEntry, ...settings } = reader.fields(entry, manifestKeys.network, ["kind"]);
  const kind = reader.choice(kindEntry, "network kind", networkKinds);
  return kind && { ...written(entry), kind, settings };
}

function readNode(reader: Reader, entry: Entry): WrittenNode | undefined {
  const fields = reader.fields(entry, manifestKeys.node, ["platform"]);
  const platform = reader.scalar(fields.platform);
  const links = readLinks(reader, fields.networks);
  const devices = readDevices(reader, fields.devices);
  const facts = reader.named(fields.facts);
  const { security, sleep } = fields;
  const options = { security, sleep, updates: readUpdates(reader, fields.updates) };
  return platform && { ...written(entry), platform, links, devices, facts, ...options };
}

function readUpdates(reader: Reader, entry: Entry | undefined): WrittenNode["updates"] {
  if (entry?.value.kind === "map") {
    const { via } = reader.fields(entry, manifestKeys.updates);
    return { key: entry.key, via: reader.scalar(via, "a node") };
  }
  const isOn = reader.parsed(entry, "true, false or { via: NODE }", parseBoolean);
  return entry && isOn ? { key: entry.key } : undefined;
}

function readDevices(reader: Reader, entry: Entry | undefined): Entry[] {
  if (entry?.value.kind !== "map") {
    return readNames(reader, entry, "device").map((key) => ({ key, value: blankAt(key) }));
  }
  const devices = reader.named(entry);
  for (const device of devices.filter(({ value }) => value.kind !== "map" && !isNull(value))) {
    const hint = "write { kind: KIND, pin: PIN }, or {} for one of the board's own";
    reader.mismatch(device, "a map", hint);
  }
  return devices;
}

function readNames(reader: Reader, entry: Entry | undefined, what: string): Scalar[] {
  const names = reader.items(entry).flatMap((item) => reader.scalar(item) ?? []);
  for (const [name, [, again]] of groupBy(names, ({ text }) => text)) {
    if (again) {
      reader.error(again, `duplicate-${what}`, `${quote(name)} is listed twice`, "remove one");
    }
  }
  return names;
}

function readLinks(reader: Reader, entry: Entry | undefined): WrittenLink[] {
  if (entry?.value.kind === "map") {
    return entry.value.entries.map((link) => {
      const isWired = findEntry(link.value, "tx") ?? findEntry(link.value, "rx");
      const fields = reader.fields(link, manifestKeys.link, isWired ? ["tx", "rx"] : []);
      const role = reader.choice<Role>(fields.role, "role", ["calls", "serves", "both"]) ?? "both";
      const address = reader.scalar(fields.address, "an address")?.text;
      const [tx, rx] = [reader.scalar(fields.tx, "a pin"), reader.scalar(fields.rx, "a pin")];
      const pins = tx && rx && { pins: { tx, rx } };
      return { network: link.key, role, ...(address !== undefined && { address }), ...pins };
    });
  }
  return readNames(reader, entry, "link").map((network) => ({ network, role: "both" }));
}

function readGroup(reader: Reader, entry: Entry): WrittenGroup | undefined {
  const fields = reader.fields(entry, manifestKeys.group, ["node"]);
  const { node: nodeEntry, kernel: kernelEntry, ...settings } = fields;
  const node = reader.scalar(nodeEntry);
  const kernel = reader.boolean(kernelEntry) ?? false;
  return node && { ...written(entry), node, kernel, settings };
}

function readInstance(reader: Reader, entry: Entry): WrittenInstance | undefined {
  const fields = reader.fields(entry, manifestKeys.instance, ["service", "in"]);
  const service = reader.scalar(fields.service);
  const place = reader.scalar(fields.in, "a group or a node");
  const deps = reader.entries(fields.deps).flatMap((dep) => readDependency(reader, dep) ?? []);
  const config = reader.entries(fields.config).length > 0 ? fields.config : undefined;
  return service && place && { ...written(entry), service, in: place, deps, config };
}

/** `slot: SERVER`, or `slot: { to, allow, where }`. */
function readDependency(reader: Reader, entry: Entry): WrittenDependency | undefined {
  const fields: Fields<(typeof manifestKeys.dependency)[number]> =
    entry.value.kind === "map"
      ? reader.fields(entry, manifestKeys.dependency, ["to"])
      : { to: entry };
  const server = reader.scalar(fields.to, "an instance");
  // A blank one could mean all or none, and a wrong guess would open or close a door.
  if (fields.allow && isNull(fields.allow.value)) {
    reader.mismatch(fields.allow, "a list of procedures", "write [a, b], or leave 'allow' out");
  }
  const allow = fields.allow && readNames(reader, fields.allow, "procedure");
  return server && { slot: entry.key, server, allow, where: readWhere(reader, fields.where) };
}

function readWhere(reader: Reader, entry: Entry | undefined): WrittenDependency["where"] {
  const expected = 'an expression such as "level <= 80"';
  if (entry?.value.kind !== "map") {
    const expression = reader.scalar(entry, expected);
    return expression ? [{ expression }] : [];
  }
  return entry.value.entries.flatMap((each) => {
    const expression = reader.scalar(each, expected);
    return expression ? { procedure: each.key, expression } : [];
  });
}

function readImport(reader: Reader, entry: Entry): WrittenImport {
  const fields = reader.fields(entry, manifestKeys.import, ["implements", "via", "url"]);
  return { ...written(entry), fields };
}
