import {
  type Field,
  integerRanges,
  isOptional,
  type ScalarName,
  type Type,
  type Value,
} from "@ambience/lidl-lang";

export type Schema = Record<string, Value>;

/** Describes lidl types in JSON Schema, and collects those that have names. */
export class Schemas {
  readonly named = new Map<string, Schema>();
  /** By the whole type, since a project's may have the name of one of the library's. */
  readonly #keys = new Map<string, string>();

  of(type: Type): Schema {
    switch (type.kind) {
      case "scalar":
        return scalarSchema(type.name);
      case "string":
        return { type: "string" };
      case "ptr":
        return this.of(type.target);
      case "void":
        return { type: "null" };
      case "optional":
        return { anyOf: [this.of(type.value), { type: "null" }] };
      case "vector":
        return { type: "array", items: this.of(type.element) };
      case "array": {
        const { element, length } = type;
        return { type: "array", items: this.of(element), minItems: length, maxItems: length };
      }
      case "enum":
        return this.#refer(type, () => ({ type: "string", enum: namesOf(type.members) }));
      case "struct":
        return this.#refer(type, () => this.ofFields(type.fields));
      case "union":
        return this.#refer(type, () => ({
          ...this.#object(type.fields),
          minProperties: 1,
          maxProperties: 1,
        }));
    }
  }

  ofFields(fields: Field[]): Schema {
    return {
      ...this.#object(fields),
      required: namesOf(fields.filter(({ type }) => !isOptional(type))),
    };
  }

  #object(fields: Field[]): Schema {
    const properties = Object.fromEntries(
      fields.map((field) => [field.name, { ...this.of(field.type), ...descriptionOf(field) }]),
    );
    return { type: "object", properties, additionalProperties: false };
  }

  #refer(type: Type & { name: string; doc?: string }, describe: () => Schema): Schema {
    const identity = JSON.stringify(type);
    let key = this.#keys.get(identity);
    if (key === undefined) {
      const schema = { title: type.name, ...descriptionOf(type), ...describe() };
      key = type.name.replaceAll("::", ".").replace(/[^\w.]+/g, "-");
      while (this.named.has(key)) key += "_";
      this.#keys.set(identity, key);
      this.named.set(key, schema);
    }
    return { $ref: `#/components/schemas/${key}` };
  }
}

export const descriptionOf = ({ doc }: { doc?: string }): Schema =>
  doc ? { description: doc } : {};

const namesOf = (items: { name: string }[]) => items.map(({ name }) => name);

function scalarSchema(name: ScalarName): Schema {
  if (name === "bool") return { type: "boolean" };
  if (name === "f32") return { type: "number", format: "float" };
  if (name === "f64") return { type: "number", format: "double" };
  const { min, max } = integerRanges[name];
  const format = name.replace("i", "int").replace("u", "uint");
  return { type: "integer", format, minimum: min, maximum: max };
}
