// The fields of exports and imports.

import { type Procedure, typeName, type Value } from "@ambience/lidl-lang";
import { httpMethods, type Manifest, type ManifestEdit } from "@ambience/manifest-model";
import { readText, textOf, valueAt } from "../call/values.ts";
import type { Model } from "../project/project.ts";
import { choiceField, type Field, type Place, type Section, setting, textField } from "./fields.ts";

type Import = Manifest["imports"][number];

const hostsIn = ({ nodes }: Manifest) =>
  nodes.filter(({ platform }) => platform === "nodejs").map(({ name }) => name);

/** Of an instance or a device. A device's labels start with its name, as a node has many. */
export function exportFields(manifest: Manifest, instance: string, device?: string): Field[] {
  const { settings = {}, tls } = manifest.exports.find((each) => each.instance === instance) ?? {};
  const { via, port, address } = settings;
  const label = (words: string) => (device ? `${device} ${words.toLowerCase()}` : words);
  const hosts = hostsIn(manifest);
  const viaField: Field = {
    control: "choice",
    label: label("Exported via"),
    value: via ?? "",
    options: [
      { value: "", label: hosts.length > 0 ? "not exported" : "needs a Node.js node" },
      ...hosts,
    ],
    change: (node) => [{ type: "export", instance, via: node || undefined, port }],
  };
  if (!via) return device && hosts.length === 0 ? [] : [viaField];

  const set = (key: string, value?: Value): ManifestEdit[] => [
    { type: "set-export", instance, field: [key], value },
  ];
  const text = (name: string, key: string, value = "", example = "", otherwise = ""): Field => {
    const change = (typed: string) => set(key, typed.trim() || undefined);
    return { control: "text", label: label(name), value, example, otherwise, change };
  };
  // The manifest takes both files or neither, so the first to be set brings the other along.
  const usual = { certificate: ".ambience/cert.pem", key: ".ambience/key.pem" };
  const file = (name: string, key: keyof typeof usual): Field => ({
    control: "text",
    label: label(name),
    value: tls?.[key] ?? "",
    example: usual[key],
    otherwise: "no TLS",
    change: (path) =>
      set("tls", path.trim() ? { ...usual, ...tls, [key]: path.trim() } : undefined),
  });
  return [
    viaField,
    text("Port", "port", port, "8080", "any"),
    text("Address", "address", address, "0.0.0.0", "loopback"),
    file("Certificate", "certificate"),
    file("Private key", "key"),
  ];
}

const placeIn = ({ name }: Import, ...keys: string[]): Place => [
  { kind: "instance", name },
  ...keys,
];
const textIn = ({ written }: Import, ...keys: string[]) => textOf(valueAt(written, keys) ?? "");

function headerFields(entry: Import): Field[] {
  const names = Object.keys(valueAt(entry.written, ["headers"]) ?? {});
  const adding: Field = {
    control: "text",
    label: "Add a header",
    value: "",
    example: "Accept-Language: en",
    change(text) {
      const [, name, value] = /^\s*([^\s:]+)\s*:\s*(.*\S)/.exec(text) ?? [];
      if (!name) return "Write its name, a colon and its value.";
      return setting(placeIn(entry, "headers", name), value);
    },
  };
  const field = (name: string) =>
    textField(name, placeIn(entry, "headers", name), textIn(entry, "headers", name), {
      example: "en",
    });
  return [...names.map(field), adding];
}

function requestFields(entry: Import, { name, result }: Procedure): Field[] {
  const [method, path] = ["method", "path"].map((key) => textIn(entry, "procedures", name, key));
  const at = (key: string) => placeIn(entry, "procedures", name, key);
  const methods = httpMethods.map((label) => ({ label, value: label === "POST" ? "" : label }));
  const answer: Field = {
    control: "text",
    label: `${name} simulated`,
    detail: typeName(result),
    value: textOf(valueAt(entry.written, ["simulated", name])),
    otherwise: "it fails in the simulator",
    example: result.kind === "void" ? "null" : undefined,
    change(text) {
      const place = placeIn(entry, "simulated", name);
      if (text === "") return setting(place);
      const reading = readText(result, text);
      return "value" in reading ? setting(place, reading.value) : reading.problem;
    },
  };
  return [
    choiceField(`${name} method`, at("method"), method === "POST" ? "" : method, methods),
    textField(`${name} path`, at("path"), path, { example: "/v1/now", otherwise: `/${name}` }),
    answer,
  ];
}

export function importSections({ manifest, interfaces }: Model, entry: Import): Section[] {
  const provided: Field = {
    control: "choice",
    label: "Implements",
    value: textIn(entry, "implements"),
    options: interfaces,
    // The old procedures would have no fields to clear them by, so they go.
    change: (name) => [
      ...setting(placeIn(entry, "implements"), name),
      ...setting(placeIn(entry, "procedures")),
      ...setting(placeIn(entry, "simulated")),
    ],
  };
  const url: Field = {
    control: "text",
    label: "URL",
    value: entry.url,
    example: "https://example.com/v1",
    change: (text) => (text.trim() ? setting(placeIn(entry, "url"), text.trim()) : "It needs one."),
  };
  const via = choiceField("Called via", placeIn(entry, "via"), entry.via, hostsIn(manifest));
  const procedures = entry.implements?.procedures ?? [];
  return [
    { fields: [provided, url, via] },
    { heading: "Requests", fields: procedures.flatMap((each) => requestFields(entry, each)) },
    { heading: "Headers", fields: headerFields(entry) },
  ];
}
