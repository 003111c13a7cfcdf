// What the schema and the project allow at a cursor.

import { optionsOf, type ProjectFiles, pinSettingsOf } from "@ambience/manifest-model";
import type { Shape } from "@ambience/manifest-model/schemas";
import type { Cursor } from "./cursor.ts";
import { at, namesAt } from "./loose-data.ts";
import { filledIn } from "./project-parts.ts";
import { Surroundings } from "./surroundings.ts";

export interface Candidate extends Pick<Shape, "title" | "description"> {
  name: string;
  /** Only of a key. */
  key?: { isRequired: boolean; opensBlock: boolean; lacksDash: boolean };
}

const allows = ({ type }: Shape, kind: string) => [type].flat().some((each) => each === kind);

const isQuantity = (example: unknown) => /^\d/.test(String(example));

function explained({ description, examples = [] }: Shape): string | undefined {
  const spelled = examples.filter(isQuantity).map((example) => `\`${example}\``);
  return spelled.length > 0 ? `${description} For example, ${spelled.join(" or ")}.` : description;
}

/** Of a scenario's steps, those that the keys which are already written leave possible. */
function narrowed(shapes: Shape[], written: string[]): Shape[] {
  const begun = shapes.filter(({ required = [] }) => written.includes(required[0] ?? ""));
  if (begun.length > 0) return begun;
  const fitting = shapes.filter(({ properties = {} }) => written.every((key) => key in properties));
  return fitting.length > 0 ? fitting : shapes;
}

function keysOf(shapes: Shape[], lacksDash: boolean): Candidate[] {
  const maps = shapes.filter(({ properties }) => properties);
  return maps.flatMap(({ properties = {}, required = [] }) => {
    // Until a step has its verb, its options would only be in the way.
    const offered = Object.entries(properties).filter(
      ([name]) => maps.length === 1 || name === required[0],
    );
    return offered.map(([name, value]) => {
      const opensBlock = allows(value, "object") || allows(value, "array");
      const key = { isRequired: required.includes(name), opensBlock, lacksDash };
      return { name, title: value.title, description: explained(value), key };
    });
  });
}

function valuesOf(shape: Shape): Candidate[] {
  const { title, description, examples = [] } = shape;
  if (shape.const !== undefined) return [{ name: shape.const, title, description }];
  // An editor would take a `1s` that was typed for the start of `100ms`, and Enter would accept that.
  const words = (shape.enum ?? examples).map(String).filter((value) => !isQuantity(value));
  return words.map((name) => ({ name }));
}

/** One schema covers every kind of device. */
function suitsDevice(key: string, around: Surroundings): boolean {
  const device = around.devices.find(
    ({ name }) => name === `${around.keyAt(1)}.${around.keyAt(3)}`,
  );
  if (!device) return true;
  return ["kind", ...pinSettingsOf(device.kind), ...optionsOf(device.kind)].includes(key);
}

export function candidatesAt(schema: Shape, files: ProjectFiles, file: string, cursor: Cursor) {
  const { data, path, isKey, isAlone } = cursor;
  let surroundings: Surroundings | undefined;
  const around = () => (surroundings ??= new Surroundings(files, file, cursor));
  const alternatives = (given: Shape | false | undefined): Shape[] => {
    const shape = given && filledIn(given, around);
    return shape ? (shape.anyOf?.flatMap(alternatives) ?? [shape]) : [];
  };
  const inside = (shape: Shape, key: string | number) => {
    if (typeof key === "number") return shape.items;
    const { properties = {} } = shape;
    return Object.hasOwn(properties, key) ? properties[key] : shape.additionalProperties;
  };
  const keysAt = (depth: number) => {
    const value = at(data, ...path.slice(0, depth));
    return value instanceof Map ? namesAt(value) : [];
  };

  let shapes = [schema];
  for (const [depth, key] of path.entries()) {
    const inner = narrowed(shapes, keysAt(depth)).map((shape) => inside(shape, key));
    if (cursor.isPartial && depth === path.length - 1) {
      const types = inner.flatMap((shape) => (shape ? (shape.anyOf ?? shape) : []));
      return alternatives(types.find((each) => each.fromProject === "types")).flatMap(valuesOf);
    }
    shapes = inner.flatMap(alternatives);
  }

  const written = keysAt(path.length);
  const isListed = typeof path.at(-1) === "number";
  const taken = isListed && written.length === 0 ? namesAt(data, ...path.slice(0, -1)) : written;
  const mayBeValue = !isKey || (isAlone && written.length === 0);
  const keys = isKey ? keysOf(narrowed(shapes, written), cursor.lacksDash) : [];
  const isFirstItem = isKey && mayBeValue && keys.length === 0;
  const items = isFirstItem ? shapes.flatMap((shape) => alternatives(shape.items)) : [];
  const isDevice = path.length === 4 && path[0] === "nodes" && path[2] === "devices";
  return [
    ...keys.filter(({ name }) => !isDevice || suitsDevice(name, around())),
    ...keysOf(items, true),
    ...(mayBeValue ? shapes.flatMap(valuesOf) : []),
  ].filter(({ name }) => !taken.includes(name));
}
