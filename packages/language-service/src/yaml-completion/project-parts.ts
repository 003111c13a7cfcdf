// Fills in what a schema leaves to the project.

import {
  declaredTypes,
  type Interface,
  integerRanges,
  type Procedure,
  parseType,
  type Type,
  typeName,
} from "@ambience/lidl-lang";
import {
  libraryServices,
  manifestFiles,
  nodeOf,
  ownNode,
  platformNamed,
  satisfies,
  twinType,
} from "@ambience/manifest-model";
import type { ProjectPart, Shape } from "@ambience/manifest-model/schemas";
import { namesAt, textAt } from "./loose-data.ts";
import type { Server, Surroundings } from "./surroundings.ts";
import { fieldShapes, valueShape } from "./value-shapes.ts";

/** Each with a title and a description and, where it is a key, perhaps its value's shape. */
type Names = [name: string, about: Shape][];
type ValuePart = "result" | "default" | "twin's value";

const builtInTypes = ["bool", ...Object.keys(integerRanges), "f32", "f64", "string"];
const builtInGenerics = ["vector", "array", "optional"];

function signatureOf({ parameters, result }: Procedure): string {
  const list = parameters.map(({ name, type }) => `${name}: ${typeName(type)}`).join(", ");
  return result.kind === "void" ? `(${list})` : `(${list}) -> ${typeName(result)}`;
}

const procedureNames = (procedures: Procedure[] = [], prefix = ""): Names =>
  procedures.map((each) => [
    prefix + each.name,
    { title: signatureOf(each), description: each.doc },
  ]);

const about = (served?: Interface): Shape => ({ title: served?.name, description: served?.doc });

const serverNames = (servers: Server[]): Names =>
  servers.map((server) => [server.name, about(server.implements)]);

const callsTo = (servers: Server[], isWanted = (_: Procedure) => true): Names =>
  servers.flatMap(({ name, implements: served }) =>
    procedureNames(served?.procedures.filter(isWanted), `${name}.`),
  );

const nodeNames = ({ manifest }: Surroundings): Names =>
  manifest.nodes.map(({ name, platform }) => [name, { title: platform }]);

const groupNames = ({ manifest }: Surroundings): Names =>
  manifest.groups.map(({ name, node }) => [name, { title: `group on ${node}` }]);

function homeOf({ manifest, devices }: Surroundings, server: string): string | undefined {
  const instance = manifest.instances.find(({ name }) => name === server);
  return instance ? nodeOf(manifest, instance) : devices.find(({ name }) => name === server)?.node;
}

function fittingServers(around: Surroundings): Names {
  const { needed, instance } = around;
  const home = homeOf(around, instance);
  const own = around.devices
    .filter(({ node }) => node === home)
    .map((device) => ({ ...device, name: `${ownNode}.${device.shortName}` }));
  const fits = ({ name, implements: served }: Server) =>
    name !== instance && (!needed || (served && satisfies(served, needed)));
  return serverNames([...own, ...around.servers].filter(fits));
}

function pins(around: Surroundings): Names {
  const pinout = platformNamed(around.field("platform"))?.pinout;
  const { labels = {}, unlabelled = [], unusable = {} } = pinout ?? {};
  return [...Object.entries(labels), ...unlabelled.map((pin) => [pin, pin] as const)]
    .filter(([, pin]) => !(pin in unusable))
    .map(([label, pin]) => [label, { title: pin }]);
}

const names: Record<Exclude<ProjectPart, ValuePart>, (around: Surroundings) => Names> = {
  networks: ({ manifestData }) =>
    namesAt(manifestData, "networks").map((name) => [
      name,
      { title: textAt(manifestData, "networks", name, "kind") },
    ]),
  nodes: nodeNames,
  "nodejs nodes": (around) => nodeNames(around).filter(([, { title }]) => title === "nodejs"),
  places: (around) => [...groupNames(around), ...nodeNames(around)],
  "running groups": ({ manifest }) =>
    manifest.instances.map((instance) => [
      manifest.groups.some(({ name }) => name === instance.in) ? instance.in : instance.name,
      { title: `group on ${nodeOf(manifest, instance)}` },
    ]),
  services: ({ project }) => [
    ...project.services.map((each): Names[number] => [each.name, about(each.implements)]),
    ...libraryServices.map(({ definition, summary }): Names[number] => [
      definition.name,
      { title: "library", description: `${summary}.` },
    ]),
  ],
  instances: ({ manifest }) =>
    manifest.instances.map(({ name, service }) => [name, { title: service }]),
  servers: ({ servers }) => serverNames(servers),
  "fitting servers": fittingServers,
  slots: (around) =>
    around.serviceOf(around.instance)?.needs.map((need) => [need.slot, about(need.interface)]) ??
    [],
  wires: ({ manifest }) =>
    manifest.instances.flatMap(
      ({ name, deps }): Names =>
        Object.entries(deps).map(([slot, server]) => [
          `${name}.${slot}`,
          { title: `to ${server}` },
        ]),
    ),
  config: (around) => Object.entries(fieldShapes(around.serviceOf(around.instance)?.config)),
  interfaces: ({ interfaces }) => interfaces.map(({ name, doc }) => [name, { description: doc }]),
  types: ({ project }) => [
    ...[...builtInTypes, ...builtInGenerics].map((name): Names[number] => [name, {}]),
    ...declaredTypes(project.schema).map((type): Names[number] => [
      typeName(type),
      { title: type.kind, description: "doc" in type ? type.doc : undefined },
    ]),
  ],
  "slot's procedures": ({ needed }) => procedureNames(needed?.procedures),
  "imported procedures": (around) => procedureNames(around.proceduresOf(around.keyAt(1))),
  devices: ({ devices }) => serverNames(devices),
  "own devices": (around) =>
    around.devices
      .filter(({ node, isBuiltIn }) => isBuiltIn && node === around.keyAt(1))
      .map((device) => [device.shortName, about(device.implements)]),
  pins,
  calls: ({ servers }) => callsTo(servers),
  measurements: (around) =>
    callsTo(
      around.servers.filter(({ name }) => homeOf(around, name) === around.keyAt(1)),
      ({ parameters, result }) => parameters.length === 0 && result.kind === "scalar",
    ),
  arguments: ({ procedure }) => Object.entries(fieldShapes(procedure?.parameters)),
  deployments: ({ files }) => manifestFiles(files).map((path) => [path, {}]),
};

function typeOf(part: ValuePart, around: Surroundings): Type | undefined {
  if (part === "result") return around.procedure?.result;
  if (part === "default") {
    const parsed = parseType(around.project.schema, around.field("type"));
    return "type" in parsed ? parsed.type : undefined;
  }
  const written = around.field("set") || around.field("check");
  const device = around.devices.find(({ name }) => name === written);
  return device && twinType(device.kind, around.field("set") ? "input" : "output");
}

export function filledIn(shape: Shape, around: () => Surroundings): Shape {
  const part = shape.fromProject;
  if (!part) return shape;
  if (part === "result" || part === "default" || part === "twin's value") {
    return valueShape(typeOf(part, around()));
  }
  const known = names[part](around());
  const value = shape.additionalProperties;
  if (!value) {
    return { anyOf: known.map(([name, said]) => ({ ...said, const: name })) };
  }
  const properties = known.map(([name, { description = value.description, ...said }]) => [
    name,
    { ...value, ...said, description },
  ]);
  return { ...shape, properties: Object.fromEntries(properties) };
}
