// Where a scenario names the things of a manifest.

import type { EntityKind } from "../project/types.ts";
import { Reader } from "../yaml/reader.ts";
import { type Entry, findEntry, type Scalar, type YamlNode } from "../yaml/tree.ts";

export interface Mention {
  kind: EntityKind | "device" | "service";
  /** A device's has its node in front, as in `shed.led`. The scalar's text starts with it. */
  name: string;
  scalar: Scalar;
}

type Named = Omit<Mention, "scalar">;

const whole = (kind: Mention["kind"]) => (name: string) => [{ kind, name }];

function device(name: string): Named[] {
  return [
    { kind: "node", name: name.replace(/\..*/s, "") },
    { kind: "device", name },
  ];
}

function callee(text: string): Named[] {
  return server(text.replace(/\.[^.]*$/, ""));
}

const server = (name: string): Named[] =>
  name.includes(".") ? device(name) : [{ kind: "instance", name }];

type Keys = ReadonlyMap<string, (text: string) => Named[]>;

/** What the value of each key of a step names, or each item of it. */
const namedBy: Keys = new Map([
  ["call", callee],
  ["cut", whole("network")],
  ["heal", whole("network")],
  ["degrade", whole("network")],
  ["at", whole("node")],
  // A node's devices are in the group `NODE.devices`.
  ["crash", (name) => (name.includes(".") ? device(name) : [{ kind: "group", name }])],
  ["restart", whole("node")],
  ["power-off", whole("node")],
  ["power-on", whole("node")],
  ["press", device],
  ["set", device],
  ["check", device],
  ["as", server],
  ["placed", server],
  ["service", whole("service")],
  ["node", whole("node")],
  ["beside", server],
  ["apart", server],
  ["wired", callee],
  ["traffic", whole("network")],
  ["energy", whole("node")],
]);

/** In other steps, `to` is a value. */
const namedByWire: Keys = new Map([...namedBy, ["to", server]]);
const namedByFixed: Keys = new Map([
  ["networks", whole("network")],
  ["nodes", whole("node")],
  ["instances", server],
]);

const entriesOf = (node?: YamlNode) => (node?.kind === "map" ? node.entries : []);

function mentionsOf(node: YamlNode, named?: (text: string) => Named[]): Mention[] {
  if (node.kind === "list") return node.items.flatMap((item) => mentionsOf(item, named));
  if (node.kind === "map" || !named) return [];
  return named(node.text).map((each) => ({ ...each, scalar: node }));
}

function inStep(step: YamlNode): Mention[] {
  const keys = findEntry(step, "wired") ? namedByWire : namedBy;
  const [path, during] = ["path", "during"].map((key) => findEntry(step, key)?.value);
  return [
    ...entriesOf(step).flatMap(({ key, value }) => mentionsOf(value, keys.get(key.text))),
    ...(during ? inStep(during) : []),
    ...(path?.kind === "list" ? path.items : []).flatMap((item, index) =>
      mentionsOf(item, whole(index % 2 === 0 ? "node" : "network")),
    ),
  ];
}

function inFixed(section: Entry): Mention[] {
  return entriesOf(section.value).flatMap(({ key, value }) => {
    const reach = findEntry(value, "networks")?.value;
    return [
      ...mentionsOf(key, namedByFixed.get(section.key.text)),
      ...(reach ? mentionsOf(reach, whole("network")) : inStep(value)),
    ];
  });
}

/** The scenario need not be right in other ways. Nothing, if it is not even YAML. */
export function mentionsIn(scenario: string): Mention[] | undefined {
  const { root } = new Reader("", scenario);
  if (!root) return undefined;
  const steps = findEntry(root.value, "steps")?.value;
  return [
    ...entriesOf(findEntry(root.value, "fixed")?.value).flatMap(inFixed),
    ...(steps?.kind === "list" ? steps.items : []).flatMap(inStep),
  ];
}
