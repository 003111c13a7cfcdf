import {
  applyEdits,
  deviceKinds,
  devicesOf,
  manifestKeys,
  optionsOf,
  pinSettingsOf,
} from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { protectionOf } from "../src/access/protection.ts";
import { factsSection, limitsSection, securitySection } from "../src/inspector/access-fields.ts";
import type { Field } from "../src/inspector/fields.ts";
import {
  deviceFields,
  networkSections,
  nodeSections,
  sleepSection,
  updatesSection,
} from "../src/inspector/hardware-fields.ts";
import { importSections } from "../src/inspector/rest-fields.ts";
import { groupSections, instanceSections } from "../src/inspector/software-fields.ts";
import type { Model } from "../src/project/project.ts";
import { modelOf } from "./support/farm.ts";

const text = `format: 1
networks:
  air: { kind: radio }
  field: { kind: xbee }
  lan: { kind: udp }
nodes:
  shed: { platform: microbit-v2, networks: [field], sleep: { every: 1min, awake: 1s } }
  hub: { platform: nodejs, networks: [field, lan], facts: { outside: { from: weather.sample } } }
  spare: { platform: nodejs, networks: [field, lan] }
groups:
  drivers: { node: shed }
instances:
  probe: { service: probe, in: drivers }
  thermostat: { service: thermostat, in: hub, deps: { sensor: probe } }
imports:
  weather:
    implements: farm::sensor
    via: hub
    url: http://localhost:1
    headers: { X-Unit: celsius }
exports:
  thermostat: { via: hub }
`;

/** By entry and label. */
function fieldsOf(model: Model): Map<string, Field> {
  const { manifest } = model;
  const sheets = [
    ...manifest.networks.map((it) => [it, networkSections(it)] as const),
    ...manifest.nodes.map(
      (it) =>
        [
          it,
          [
            ...nodeSections(manifest, it),
            sleepSection(it),
            updatesSection(manifest, it),
            securitySection(manifest, it),
            factsSection(model, it),
          ],
        ] as const,
    ),
    ...manifest.groups.map((it) => [it, groupSections(manifest, it)] as const),
    ...manifest.instances.map(
      (it) => [it, [...instanceSections(model, it), limitsSection(model, it, "sensor")]] as const,
    ),
    ...manifest.imports.map((it) => [it, importSections(model, it)] as const),
  ];
  return new Map(
    sheets.flatMap(([{ name }, sections]) =>
      sections.flatMap(({ fields }) => fields.map((field) => [`${name}: ${field.label}`, field])),
    ),
  );
}

/** Gives the field a value that it does not have. */
function use(field: Field) {
  const made = (value: string | boolean, edits: ReturnType<Field["change"]>) => {
    if (typeof edits === "string") throw new Error(`${field.label}: ${edits}`);
    return { value, edits };
  };
  if (field.control === "check") return made(!field.value, field.change(!field.value));
  const values =
    field.control === "text"
      ? [field.example ?? (field.label.endsWith(" if") ? "true" : "21")]
      : field.options.map((each) => (typeof each === "string" ? each : each.value));
  const value = values.findLast((each) => each !== field.value) ?? "";
  return made(value, field.change(value));
}

/** The paths of keys at which two values differ. */
function differences(a: unknown, b: unknown, path: string[] = []): string[][] {
  const isMap = (it: unknown) => typeof it === "object" && !Array.isArray(it);
  if (!isMap(a) && !isMap(b)) return JSON.stringify(a) === JSON.stringify(b) ? [] : [path];
  const [before, after] = [a, b].map((it) => new Map(isMap(it) ? Object.entries(it ?? {}) : []));
  return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((key) =>
    differences(before?.get(key), after?.get(key), [...path, key]),
  );
}

/** What the members of these keys are, in `manifestKeys`. */
const innerMaps: Record<string, string> = {
  networks: "link",
  facts: "fact",
  deps: "dependency",
  procedures: "request",
};

test("some field writes each key of the manifest, and then shows what it wrote", () => {
  // Devices have a list of their own, which the next test covers.
  const written = new Set(["node.devices"]);
  const fields = fieldsOf(modelOf(text));
  for (const [name, field] of fields) {
    const { value, edits } = use(field);
    const edited = applyEdits(text, edits);
    const after = modelOf(edited);
    // What adds something stays empty, and the new thing has fields of its own.
    if (name.includes(": Add a ")) expect(fieldsOf(after).size, name).toBeGreaterThan(fields.size);
    else expect(fieldsOf(after).get(name)?.value, name).toBe(value);
    if (field.control === "text") expect(after.errors, name).toEqual([]);
    for (const [section = "", , key = "", inner, innermost] of differences(
      parse(text),
      parse(edited),
    )) {
      written.add(`${section.slice(0, -1)}.${key}`);
      if (["sleep", "security", "tls", "updates"].includes(key)) written.add(`${key}.${inner}`);
      if (innerMaps[key] && innermost) written.add(`${innerMaps[key]}.${innermost}`);
    }
  }
  const schema = Object.entries(manifestKeys).flatMap(([map, keys]) =>
    keys.map((key) => `${map}.${key}`),
  );
  expect([...written].sort()).toEqual(schema.sort());
});

test.each(deviceKinds)("a device of kind %s has a field for each of its settings", (kind) => {
  const own = `format: 1\nnodes:\n  shed: { platform: microbit-v2, devices: { it: { kind: ${kind} } } }\n`;
  const { manifest } = modelOf(own);
  const fields = devicesOf(manifest).flatMap((device) =>
    device.shortName === "it" ? deviceFields(manifest, device) : [],
  );
  const after = modelOf(
    own,
    fields.flatMap((field) => use(field).edits),
  );
  expect(Object.keys(after.manifest.nodes[0]?.devices[0]?.settings ?? {})).toEqual([
    "kind",
    ...pinSettingsOf(kind),
    ...optionsOf(kind),
  ]);
  expect(after.errors.filter((message) => /expected|unknown/.test(message))).toEqual([]);
});

test("a board's updates go from each choice to each other, and a host has none", () => {
  const choices = { "": undefined, "(nearest)": true, hub: { via: "hub" } };
  const choose = (manifest: string, value: string) => {
    const field = fieldsOf(modelOf(manifest)).get("shed: New images");
    const edits = field?.control === "choice" && field.change(value);
    if (!Array.isArray(edits)) throw new Error("The board has no such choice.");
    return applyEdits(manifest, edits);
  };
  for (const first of Object.keys(choices)) {
    for (const [second, written] of Object.entries(choices)) {
      const edited = choose(choose(text, first), second);
      expect(parse(edited).nodes.shed.updates).toEqual(written);
      expect(fieldsOf(modelOf(edited)).get("shed: New images")?.value).toBe(second);
    }
  }
  expect(fieldsOf(modelOf(text)).has("hub: New images")).toBe(false);
});

test("an XBee's pins come as a pair", () => {
  const pins = fieldsOf(modelOf(text)).get("shed: field pins");
  expect(pins?.control === "text" && pins.change("P1")).toMatch(/two pins/);
});

test("a procedure that is no longer allowed takes its condition along", () => {
  const narrowed = text.replace(
    "sensor: probe",
    'sensor: { to: probe, where: { sample: "true" } }',
  );
  const permission = fieldsOf(modelOf(narrowed)).get("thermostat: May call sample");
  const after = modelOf(narrowed, permission && use(permission).edits);
  expect(after.errors).toEqual([]);
  expect(after.bindings[0]?.limits).toEqual({ allow: [] });
});

test.each([
  ["drivers", "", /^Nothing is checked within a group/],
  ["shed", "", /^The kernel of shed checks/],
  ["hub", "", /^The serving node, shed, checks.* are encrypted.* end to end\.$/],
  ["hub", "security: { forward_secrecy: true }", /with forward secrecy/],
  ["hub", "security: { encrypt: false }", /not encrypted/],
])("a wire from %s says where it is checked (%s)", (place, security, account) => {
  const { manifest, bindings } = modelOf(text.replace("in: hub", `in: ${place}`) + security);
  expect(bindings.map((each) => protectionOf(manifest, each).account)).toEqual([
    expect.stringMatching(account),
  ]);
});
