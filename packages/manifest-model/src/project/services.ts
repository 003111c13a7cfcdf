import { groupBy } from "@ambience/basics";
import {
  type Diagnostic,
  type Field,
  findInterface,
  type Interface,
  parseType,
  type Schema,
  type Value,
} from "@ambience/lidl-lang";
import { conflict, findConflictMarker } from "../conflicts.ts";
import { compareNames, isValidName, nameRule } from "../names.ts";
import type { ServiceDefinition } from "../plan/types.ts";
import { Reader } from "../yaml/reader.ts";
import { quote, Report, suggest } from "../yaml/report.ts";
import type { Entry } from "../yaml/tree.ts";
import { readValue } from "../yaml/values.ts";
import type { ProjectFiles } from "./types.ts";

export interface Service {
  definition: ServiceDefinition;
  defaults: Map<string, Value>;
}

/** By name, in name order. A service whose service.yaml is faulty has a key and no value. */
export type Services = ReadonlyMap<string, Service | undefined>;

/** With errors in the lidl files, a name missing from the schema is no news. */
export interface Interfaces {
  schema: Schema;
  /** Where an interface is sought if `schema` lacks it. */
  library: Schema;
  complete: boolean;
}

export function loadServices(files: ProjectFiles, interfaces: Interfaces) {
  const services = new Map<string, Service | undefined>();
  const diagnostics: Diagnostic[] = [];
  const paths = [...files.keys()].filter((path) => path.startsWith("services/"));
  const folders = groupBy(paths, (path) => path.split("/")[1] ?? "");
  for (const name of [...folders.keys()].sort(compareNames)) {
    const file = `services/${name}/service.yaml`;
    const text = files.get(file);
    if (text === undefined) continue;
    const reader = new Reader(file, text);
    const top = { start: 0, end: 0 };
    if (!isValidName(name)) {
      const hint = `rename the folder: ${nameRule}`;
      reader.error(top, "bad-name", `${quote(name)} is not a valid name for a service`, hint);
    }
    services.set(name, readService(reader, name, interfaces));
    if (!folders.get(name)?.some((path) => path.endsWith(".cpp"))) {
      const hint = `add services/${name}/${name}.cpp`;
      reader.error(top, "no-source", `service ${quote(name)} has no .cpp file`, hint);
    }
    diagnostics.push(...reader.diagnostics);
    const sources = folders.get(name)?.filter((path) => path !== file && !path.endsWith(".md"));
    diagnostics.push(
      ...(sources ?? []).flatMap((path) => conflictsIn(path, files.get(path) ?? "")),
    );
  }
  return { services, diagnostics };
}

/** The compiler would pass over one in a comment, in a raw string or under `#if 0`. */
function conflictsIn(file: string, text: string): Diagnostic[] {
  const marker = findConflictMarker(text);
  if (!marker) return [];
  const report = new Report(file, text);
  report.error(marker, conflict.code, conflict.message, conflict.hint);
  return report.diagnostics;
}

export function readService(
  reader: Reader,
  name: string,
  interfaces: Interfaces,
): Service | undefined {
  const known = ["format", "implements", "needs", "config"] as const;
  const fields = reader.fields(reader.root, known, ["implements"]);
  const provided = readInterface(reader, fields.implements, interfaces);
  const needs = members(reader, fields.needs).map((entry) => {
    const needed = readInterface(reader, entry, interfaces);
    return needed && { slot: entry.key.text, interface: needed };
  });
  const defaults = new Map<string, Value>();
  const config = members(reader, fields.config).map((entry) =>
    readSetting(reader, entry, interfaces, defaults),
  );
  if (reader.failed || !fields.implements || !provided) return undefined;
  if (!needs.every((need) => !!need) || !config.every((field) => !!field)) return undefined;
  const folder = `services/${name}`;
  const location = reader.locate(fields.implements.value);
  return { definition: { name, folder, implements: provided, needs, config, location }, defaults };
}

/** Slots and config fields become C++ members, where `-` is spelled `_`. */
function members(reader: Reader, entry: Entry | undefined): Entry[] {
  const entries = reader.named(entry);
  for (const [member, [first, second]] of groupBy(entries, (e) =>
    e.key.text.replaceAll("-", "_"),
  )) {
    if (!first || !second) continue;
    const message = `${quote(first.key.text)} and ${quote(second.key.text)} are both ${quote(member)} in C++`;
    reader.error(second.key, "name-clash", message, "rename one of them");
  }
  return entries;
}

export function interfaceNamed({ schema, library }: Interfaces, name: string) {
  return findInterface(schema, name) ?? findInterface(library, name);
}

export function readInterface(
  reader: Reader,
  entry: Entry | undefined,
  interfaces: Interfaces,
): Interface | undefined {
  const { schema, library, complete } = interfaces;
  const name = reader.scalar(entry, "an interface such as greenhouse::sensor");
  const found = name && interfaceNamed(interfaces, name.text);
  if (!name || found || !complete || reader.full) return found;
  const names = [...schema.interfaces, ...library.interfaces].map((each) => each.name);
  const hint =
    suggest(names.find((each) => each.endsWith(`::${name.text}`)) ?? name.text, names) ??
    "declare it as a service in a .lidl file under interfaces/";
  return reader.error(name, "unknown-interface", `unknown interface ${quote(name.text)}`, hint);
}

/** `name: TYPE`, or `name: { type, default }`. */
function readSetting(
  reader: Reader,
  entry: Entry,
  { schema, complete }: Interfaces,
  defaults: Map<string, Value>,
): Field | undefined {
  const fields =
    entry.value.kind === "map"
      ? reader.fields(entry, ["type", "default"], ["type"])
      : { type: entry, default: undefined };
  const written = reader.scalar(fields.type, "a type such as f32");
  if (!written) return undefined;
  const parsed = parseType(schema, written.text);
  if ("error" in parsed) {
    return complete ? reader.error(written, "bad-type", parsed.error) : undefined;
  }
  const value = fields.default && readValue(reader, fields.default, parsed.type);
  if (value !== undefined) defaults.set(entry.key.text, value);
  return { name: entry.key.text, type: parsed.type };
}
