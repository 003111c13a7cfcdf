// The part of JSON Schema that describes a project's YAML, and short ways to write it.

/** What only a project can list. An editor fills it in, and a published schema leaves it open. */
export type ProjectPart =
  | "networks"
  | "nodes"
  | "nodejs nodes"
  | "running groups"
  | "places"
  | "services"
  | "instances"
  | "servers"
  | "fitting servers"
  | "slots"
  | "wires"
  | "config"
  | "interfaces"
  | "types"
  | "default"
  | "slot's procedures"
  | "imported procedures"
  | "devices"
  | "own devices"
  | "pins"
  | "calls"
  | "measurements"
  | "arguments"
  | "result"
  | "twin's value"
  | "deployments";

type JsonType = "object" | "array" | "string" | "number" | "integer" | "boolean" | "null";

export interface Shape {
  /** A few words, such as a type. */
  title?: string;
  /** Markdown. */
  description?: string;
  type?: JsonType | JsonType[];
  properties?: Record<string, Shape>;
  required?: readonly string[];
  additionalProperties?: Shape | false;
  patternProperties?: Record<string, Shape>;
  propertyNames?: Shape;
  items?: Shape;
  minItems?: number;
  anyOf?: Shape[];
  const?: string;
  enum?: readonly string[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  examples?: (string | number | boolean)[];
  fromProject?: ProjectPart;
}

/** Each key with what it means, and the shape of its value. */
export type Keys<Key extends string = string> = Record<Key, [description: string, value: Shape]>;

/** A map with fixed keys. One that needs none of them may be left blank. */
export function fields<Key extends string>(keys: Keys<Key>, required: NoInfer<Key>[] = []): Shape {
  const properties = Object.entries<Keys[string]>(keys).map(([key, [description, value]]) => [
    key,
    { description, ...value },
  ]);
  return {
    ...(required.length > 0 ? { type: "object", required } : { type: ["object", "null"] }),
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}

/** A map whose keys the user chooses. */
export function mapOf(description: string, value: Shape, fromProject?: ProjectPart): Shape {
  return { type: ["object", "null"], additionalProperties: { description, ...value }, fromProject };
}

export const listOf = (items: Shape): Shape => ({ type: ["array", "null"], items });

export const either = (...anyOf: Shape[]): Shape => ({ anyOf });

export const oneOrMore = (items: Shape) => either(items, { type: "array", items, minItems: 1 });

export const choice = (options: readonly string[]): Shape => ({ type: "string", enum: options });
