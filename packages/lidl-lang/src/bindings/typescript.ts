import type { Schema } from "../check/schema.ts";
import type { NamedType } from "../cpp/spelling.ts";
import { words } from "../names.ts";
import { isOptional, withoutPointers } from "../parts.ts";
import type { Field, Interface, Procedure, ScalarName, Type } from "../types.ts";
import { type Contents, contentsOf, ownProcedures } from "./contents.ts";
import { avoiding, moduleNames } from "./naming.ts";
import { docLines, indent, listed, memberDocs, notice } from "./text.ts";

/** What the module defines or takes from JavaScript. A test holds this against the runtime. */
const reservedTypes = words(`
  AmbienceError CallOptions Client ClientOptions Connection ErrorName Failure Shape
  AbortSignal Error Exclude Partial Promise Record RegExp TypeError Uint8Array URL`);

/** JavaScript calls these by itself: a client with a `then` could never be awaited. */
const reservedMethods = words("constructor then toJSON toLocaleString toString valueOf");

/** One module with the schema's types and clients. `runtime` is the text of runtime/client.ts. */
export function typeScriptModule(schema: Schema, runtime: string): string {
  return new TypeScriptModule(contentsOf(schema)).write(runtime);
}

class TypeScriptModule {
  readonly #contents: Contents;
  readonly #names: Map<string, string>;
  /** The definitions of the shapes that results need, each after its parts. */
  readonly #shapes = new Map<string, string>();

  constructor(contents: Contents) {
    this.#contents = contents;
    this.#names = moduleNames(contents, reservedTypes);
  }

  write(runtime: string): string {
    const types = this.#contents.types.map((type) => this.#define(type));
    const clients = this.#contents.services.map((service) => this.#client(service));
    const rest = clients.length > 0 ? [runtime.trim(), ...this.#shapes.values(), ...clients] : [];
    const parts = [...types, ...rest];
    return `${[`// ${notice}`, ...(parts.length > 0 ? parts : ["export {};"])].join("\n\n")}\n`;
  }

  #define(type: NamedType): string {
    const name = this.#names.get(type.name);
    const origin = `The lidl ${type.kind} \`${type.name}\`.`;
    if (type.kind === "enum") {
      const members = type.members.map((member) => `"${member.name}"`);
      const doc = comment(type.doc, memberDocs(type.members), origin);
      return `${doc}export type ${name} =${eitherOf(members)};`;
    }
    const doc = comment(type.doc, origin);
    if (type.kind === "union") {
      const variants = type.fields.map((field) => members([this.#member(field, "")]));
      return `${doc}export type ${name} =${eitherOf(variants)};`;
    }
    if (type.fields.length === 0) return `${doc}export type ${name} = Record<string, never>;`;
    const fields = type.fields.map((field) => `${this.#member(field)};`);
    return [`${doc}export interface ${name} {`, ...indent(fields, 2), "}"].join("\n");
  }

  #member(field: Field, mark = isOptional(field.type) ? "?" : "", type = this.#spell(field.type)) {
    return `${comment(field.doc)}${field.name}${mark}: ${type}`;
  }

  #spell(type: Type): string {
    switch (type.kind) {
      case "scalar":
        return { integer: "number", float: "number", bigint: "bigint", boolean: "boolean" }[
          scalarShape(type.name)
        ];
      case "string":
        return "string";
      case "void":
        return "null";
      case "ptr":
        return this.#spell(type.target);
      case "optional":
        return `${this.#spell(type.value)} | null`;
      case "vector":
      case "array": {
        const element = this.#spell(type.element);
        return isOptional(type.element) ? `(${element})[]` : `${element}[]`;
      }
      default:
        return `${this.#names.get(type.name)}`;
    }
  }

  #parameter(field: Field): string {
    const type = withoutPointers(field.type);
    if (!("element" in type)) return this.#member(field);
    const isBytes = type.element.kind === "scalar" && type.element.name === "u8";
    return this.#member(
      field,
      "",
      `readonly ${this.#spell(type)}${isBytes ? " | Uint8Array" : ""}`,
    );
  }

  #shape(type: Type): string {
    switch (type.kind) {
      case "scalar":
        return `"${scalarShape(type.name)}"`;
      case "string":
      case "void":
        return `"${type.kind}"`;
      case "ptr":
        return this.#shape(type.target);
      case "optional":
        return `{ optional: ${this.#shape(type.value)} }`;
      case "vector":
        return `{ list: ${this.#shape(type.element)} }`;
      case "array":
        return `{ list: ${this.#shape(type.element)}, length: ${type.length} }`;
      default:
        return this.#namedShape(type);
    }
  }

  #namedShape(type: NamedType): string {
    const name = `shapeOf${this.#names.get(type.name)}`;
    if (this.#shapes.has(name)) return name;
    const parts =
      type.kind === "enum"
        ? type.members.map((member) => `"${member.name}"`)
        : type.fields.map((field) => `["${field.name}", ${this.#shape(field.type)}]`);
    this.#shapes.set(name, listed(`const ${name}: Shape = { ${type.kind}: [`, parts, "] };", 2));
    return name;
  }

  #client(service: Interface): string {
    const doc = comment(service.doc, `Calls an export of \`${service.name}\`.`);
    const base = this.#names.get(service.bases[0] ?? "") ?? "Client";
    const methods = ownProcedures(service, this.#contents.services).map((each) =>
      this.#method(each),
    );
    const body = methods.length > 0 ? `\n${indent([methods.join("\n\n")], 2).join("\n")}\n` : "";
    return `${doc}export class ${this.#names.get(service.name)} extends ${base} {${body}}`;
  }

  #method({ name, parameters, result, doc }: Procedure): string {
    const fallback = parameters.every(({ type }) => isOptional(type)) ? " = {}" : "";
    const args = `args: ${members(parameters.map((field) => this.#parameter(field)))}${fallback}`;
    const taken = [...(parameters.length > 0 ? [args] : []), "options?: CallOptions"];
    const [returned, verb] =
      result.kind === "void" ? ["void", "await"] : [this.#spell(result), "return"];
    const opening = `async ${avoiding(name, reservedMethods)}(`;
    const given = [`"${name}"`, parameters.length > 0 ? "args" : "{}", this.#shape(result)];
    return [
      comment(doc) + listed(opening, taken, `): Promise<${returned}> {`, 2),
      `  ${verb} this._connection.call(${given.join(", ")}, options);`,
      "}",
    ].join("\n");
  }
}

function scalarShape(name: ScalarName) {
  if (name === "bool") return "boolean";
  if (name.startsWith("f")) return "float";
  return name.endsWith("64") ? "bigint" : "integer";
}

const members = (list: string[]) => listed("{ ", list, " }", 2);

/** What follows the `=` of a union type. */
function eitherOf(choices: string[]): string {
  const line = ` ${choices.join(" | ") || "never"}`;
  if (line.length <= 72 && !line.includes("\n")) return line;
  return choices.map((choice) => `\n  | ${choice.replaceAll("\n", "\n    ")}`).join("");
}

/** The text can neither end the comment nor be a directive to the compiler. */
function comment(...paragraphs: (string | undefined)[]): string {
  const lines = docLines(...paragraphs).map((line) =>
    line.replaceAll("*/", "*\\/").replaceAll("@ts-", "\\@ts-"),
  );
  if (lines.length <= 1) return lines.map((line) => `/** ${line} */\n`).join("");
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */\n"].join("\n");
}
