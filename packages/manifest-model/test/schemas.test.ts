// The checker is watched as it reads a project that uses every key, and each question that it asks
// of the text is compared with what the schema says of that place.

import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Ajv } from "ajv";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { readDescription } from "../../lessons/src/description.ts";
import { loadProject, loadSuite } from "../src/index.ts";
import { publishedSchemas, type Shape, schemaFor, schemas } from "../src/schemas/index.ts";
import { parseYaml } from "../src/yaml/parse.ts";
import { parseBoolean, Reader } from "../src/yaml/reader.ts";
import { type Entry, findEntry, type YamlNode } from "../src/yaml/tree.ts";
import { everyKey, everyLessonKey } from "./support/every-key.ts";
import { problemsOf } from "./support/project.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const ajv = new Ajv({ allowUnionTypes: true, keywords: ["fromProject"] });

function partsOf(shape: Shape): Shape[] {
  const { properties = {}, additionalProperties, items, anyOf = [] } = shape;
  const inner = [...Object.values(properties), additionalProperties || [], items ?? [], anyOf];
  return [shape, ...inner.flat().flatMap(partsOf)];
}
const allShapes = Object.values(schemas).flatMap(partsOf);

const placeOf = (file: string, { start, end }: YamlNode) => `${file}:${start}:${end}`;
const shapeAt = new Map<string, Shape>();

function fits(shape: Shape, node: YamlNode): boolean {
  const types = [shape.type].flat();
  if (node.kind === "scalar") return types.includes("string");
  if (node.kind === "list") return types.includes("array");
  return types.includes("object") && (shape.required ?? []).every((key) => findEntry(node, key));
}

function noteShapes(file: string, node: YamlNode, given: Shape | false | undefined): void {
  if (!given) return;
  const shape = given.anyOf?.find((each) => fits(each, node)) ?? given;
  shapeAt.set(placeOf(file, node), shape);
  for (const item of node.kind === "list" ? node.items : []) noteShapes(file, item, shape.items);
  for (const { key, value } of node.kind === "map" ? node.entries : []) {
    noteShapes(file, value, shape.properties?.[key.text] ?? shape.additionalProperties);
  }
}

for (const [file, text] of [...everyKey, ["lesson.yaml", everyLessonKey] as const]) {
  if (file.endsWith(".yaml")) noteShapes(file, parseYaml(text), schemaFor(file));
}

const spies = {
  fields: vi.spyOn(Reader.prototype, "fields"),
  choice: vi.spyOn(Reader.prototype, "choice"),
  quantity: vi.spyOn(Reader.prototype, "quantity"),
  boolean: vi.spyOn(Reader.prototype, "boolean"),
};
const project = loadProject(everyKey);
const suite = project.plan ? loadSuite(everyKey, "deployment.yaml", project.plan) : [];
const lessonReader = new Reader("lesson.yaml", everyLessonKey);
readDescription(lessonReader, everyKey, everyKey);

/** The rest of each call's arguments, with the shape of the place that it read. */
function seenBy<Rest extends unknown[]>({
  mock,
}: {
  mock: { calls: [Entry | undefined, ...Rest][]; contexts: unknown[] };
}) {
  return mock.calls.flatMap(([entry, ...rest], index) => {
    const { file } = mock.contexts[index] as Reader;
    const shape = entry && shapeAt.get(placeOf(file, entry.value));
    return shape && !shape.fromProject ? [{ shape, key: entry.key.text, rest }] : [];
  });
}
const maps = seenBy(spies.fields);
const choices = seenBy(spies.choice);
const scalars = [
  ...seenBy(spies.quantity).map((call) => ({ ...call, read: call.rest[0].parse })),
  ...seenBy(spies.boolean).map((call) => ({ ...call, read: parseBoolean })),
].filter(({ shape }) => shape.type);

test("the project that uses every key is right", () => {
  const problems = [project, ...suite, lessonReader].flatMap(problemsOf);
  expect(problems.filter((line) => line.includes(": error:"))).toEqual([]);
  expect(suite).toHaveLength(1);
});

test("each map has the checker's keys and no others, and requires the same", () => {
  for (const { properties, required = [] } of allShapes.filter((shape) => shape.properties)) {
    const keys = Object.keys(properties ?? {});
    const asked = maps.filter(({ shape }) => shape.properties === properties);
    expect(new Set(asked.flatMap(({ rest: [known] }) => known))).toEqual(new Set(keys));
    // A step's verb is what has it read as that step.
    const isVerb = (key: string) => asked.every((call) => call.key === key && key === keys[0]);
    const always = (key: string) => asked.every(({ rest: [, needed] }) => needed?.includes(key));
    expect(required.toSorted()).toEqual(keys.filter((key) => always(key) || isVerb(key)).sort());
  }
});

test("the steps are those that the checker knows", () => {
  const files = new Map([["tests/a.yaml", "steps: [{}]"]]);
  const [{ diagnostics = [] } = {}] = project.plan ? loadSuite(files, "", project.plan) : [];
  const verbs = diagnostics[0]?.message.replace("a step needs one of: ", "").split(", ");
  const steps = schemas.scenario.properties?.steps?.items?.anyOf ?? [];
  expect(new Set(steps.map(({ required }) => required?.[0]))).toEqual(new Set(verbs));
});

test("each choice has the checker's options", () => {
  for (const { enum: options } of allShapes.filter((shape) => shape.enum)) {
    const asked = choices.filter(({ shape }) => shape.enum === options);
    expect(new Set(asked.flatMap(({ rest }) => rest[1]))).toEqual(new Set(options));
  }
});

test("numbers, units and truth values are spelled as the checker takes them", () => {
  const numbers = [-1, 0.5, 1, 2, 94, 95, 100, 101, 65_535, 65_536, 2 ** 32 - 1, 2 ** 32];
  const units = ["1s", "0.5 S", "100 ms", "1KiB", "1 kib", "1 kbps", "10 %", "1mJ", "1 µJ"];
  const alike = [...numbers, ...units, true, "FALSE", "yes", "1KB", "5 parsecs", ""];
  // Their range depends on the key, which a pattern cannot say.
  const ranged = [0, "0", "1", "1200", "0x1f", "0o17", "1e3", "5us", "5μs", "1min", "1h", "1d"];
  expect(scalars.length).toBeGreaterThan(50);
  for (const { shape, key, read } of scalars) {
    const accepts = ajv.compile(shape);
    const isRead = (value: unknown) => read(String(value)) !== undefined;
    expect(
      alike.filter((value) => accepts(value)),
      key,
    ).toEqual(alike.filter(isRead));
    expect(
      ranged.filter((value) => isRead(value) && !accepts(value)),
      key,
    ).toEqual([]);
    expect(shape.examples?.filter((value) => !isRead(value)) ?? [], key).toEqual([]);
  }
});

test("every key says what it means", () => {
  const keys = allShapes.flatMap(({ properties = {} }) => Object.entries(properties));
  expect(keys.filter(([, { description }]) => !description?.endsWith("."))).toEqual([]);
});

test("schemas/ is current: `npx vitest run schemas --update` rewrites it", async () => {
  for (const [name, text] of publishedSchemas()) {
    await expect(text).toMatchFileSnapshot(`${root}/schemas/${name}`);
  }
});

test("the published schemas pass every project and lesson that we have, and refuse slips", () => {
  const strict = new Ajv({ allowUnionTypes: true });
  const validators = new Map(
    Object.entries(schemas).map(([name, shape]) => {
      const text = publishedSchemas().get(`${name}.schema.json`) ?? "";
      return [shape, strict.compile(JSON.parse(text))];
    }),
  );
  const errorsOf = (path: string, text: string) => {
    const validate = validators.get(schemaFor(path) ?? schemas.scenario);
    return validate?.(parse(text, { merge: true })) ? [] : validate?.errors;
  };
  const listed = readdirSync(`${root}/examples`, { recursive: true, encoding: "utf8" });
  const ours = listed.filter((path) => path.endsWith(".yaml") && !path.includes(".ambience"));
  expect(ours.length).toBeGreaterThan(100);
  for (const path of ours) {
    expect(errorsOf(path, readFileSync(`${root}/examples/${path}`, "utf8")), path).toEqual([]);
  }
  for (const [path, text] of everyKey) {
    if (path.endsWith(".yaml")) expect(errorsOf(path, text), path).toEqual([]);
  }
  const merged = "format: '1'\ngroups:\nnodes:\n  a: &a { platform: linux }\n  true: { <<: *a }";
  expect(errorsOf("deployment.yaml", merged)).toEqual([]);
  for (const slip of ["nodes: { a: { platfrom: linux } }", "nodes: { 1a: { platform: linux } }"]) {
    expect(errorsOf("deployment.yaml", `format: 1\n${slip}`)).not.toEqual([]);
  }
  expect(errorsOf("tests/a.yaml", "steps: [{ wait: 1s, cut: usb }]")).not.toEqual([]);
});
