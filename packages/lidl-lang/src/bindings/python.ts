import type { Schema } from "../check/schema.ts";
import type { NamedType } from "../cpp/spelling.ts";
import { words } from "../names.ts";
import { isOptional } from "../parts.ts";
import type { Field, Interface, Procedure, RecordType, ScalarName, Type } from "../types.ts";
import { type Contents, contentsOf, ownProcedures } from "./contents.ts";
import { avoiding, moduleNames } from "./naming.ts";
import { docLines, indent, listed, memberDocs, notice } from "./text.ts";

/** What the module defines or takes from Python. A test holds this against the runtime. */
const reservedTypes = words(`
  AmbienceError Client ErrorName False None True Exception OSError ValueError
  Any Callable Generic Literal NoReturn Optional Sequence TypeVar Union`);

/** Keywords, and what generated classes need. `@dataclass` would take `type.mro` for a default. */
const reservedMembers = words(`
  and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield
  False None True Optional Sequence builtins mro self`);

const deadlineParameter = words("within");

/** One module with the schema's types and clients. `runtime` is the text of runtime/client.py. */
export function pythonModule(schema: Schema, runtime: string): string {
  return new PythonModule(contentsOf(schema)).write(runtime);
}

/** The names of a class's members, which hide builtins such as `list` from its annotations. */
type Scope = ReadonlySet<string>;

const scopeOf = (members: { name: string }[]): Scope => new Set(members.map(({ name }) => name));
const builtin = (name: string, scope: Scope) => (scope.has(name) ? `builtins.${name}` : name);

class PythonModule {
  readonly #contents: Contents;
  readonly #names: Map<string, string>;
  /** A member with a type's name would hide that type too. */
  readonly #taken: ReadonlySet<string>;

  constructor(contents: Contents) {
    this.#contents = contents;
    this.#names = moduleNames(contents, reservedTypes);
    this.#taken = new Set([...reservedMembers, ...this.#names.values()]);
  }

  write(runtime: string): string {
    const { types, services } = this.#contents;
    const parts = [
      `${docstring(notice)}\n\n${runtime.trim()}`,
      ...types.map((type) => this.#define(type)),
      ...services.map((service) => this.#client(service)),
    ];
    return `${parts.join("\n\n\n")}\n`;
  }

  #member(name: string): string {
    return avoiding(name, this.#taken);
  }

  #define(type: NamedType): string {
    const name = `${this.#names.get(type.name)}`;
    const origin = `The lidl ${type.kind} \`${type.name}\`.`;
    if (type.kind === "struct") return this.#dataclass(type, name, origin);
    const parts = type.kind === "enum" ? type.members : type.fields;
    const alias = (form: string, choices: string[]) =>
      choices.length > 0 ? listed(`${name} = ${form}[`, choices, "]", 4) : `${name} = NoReturn`;
    const doc = docstring(type.doc, memberDocs(parts), origin);
    const shape = `${this.#shape(type)}: _Shape[${name}] = `;
    if (type.kind === "enum") {
      const members = parts.map((member) => `"${member.name}"`);
      return [alias("Literal", members), doc, listed(`${shape}_enum(`, members, ")", 4)].join("\n");
    }
    const variants = type.fields.map(
      (field) => `tuple[Literal["${field.name}"], ${this.#spell(field.type, new Set())}]`,
    );
    const shapes = listed(`${shape}_union({`, this.#shapes(type.fields), "})", 4);
    return [alias("Union", variants), doc, shapes].join("\n");
  }

  #dataclass(type: RecordType, name: string, origin: string): string {
    const scope = scopeOf(type.fields);
    const defaults = defaultsOf(type.fields);
    const fields = type.fields.flatMap((field, index) => [
      `${this.#member(field.name)}: ${this.#spell(field.type, scope)}${defaults[index]}`,
      ...(field.doc ? [docstring(field.doc)] : []),
    ]);
    const body = [docstring(type.doc, origin), ...(fields.length > 0 ? ["", ...fields] : [])];
    const opening = `${this.#shape(type)} = _struct(${name}, {`;
    const shape = listed(opening, this.#shapes(type.fields), "})", 4);
    return ["@dataclass", `class ${name}:`, ...indent(body, 4), "", "", shape].join("\n");
  }

  #spell(type: Type, scope: Scope, list = builtin("list", scope)): string {
    switch (type.kind) {
      case "scalar":
        return builtin(scalarName(type.name), scope);
      case "string":
        return builtin("str", scope);
      case "void":
        return "None";
      case "ptr":
        return this.#spell(type.target, scope, list);
      case "optional":
        return `Optional[${this.#spell(type.value, scope, list)}]`;
      case "vector":
      case "array":
        return `${list}[${this.#spell(type.element, scope, list)}]`;
      default:
        return `${this.#names.get(type.name)}`;
    }
  }

  #shape(type: Type): string {
    switch (type.kind) {
      case "scalar":
        return `_${scalarName(type.name)}`;
      case "string":
        return "_str";
      case "void":
        return "_void";
      case "ptr":
        return this.#shape(type.target);
      case "optional":
        return `_optional(${this.#shape(type.value)})`;
      case "vector":
        return `_list(${this.#shape(type.element)})`;
      case "array":
        return `_list(${this.#shape(type.element)}, ${type.length})`;
      default:
        return `_shape_of_${this.#names.get(type.name)}`;
    }
  }

  #shapes(fields: Field[]): string[] {
    return fields.map(({ name, type }) => `"${name}": ${this.#shape(type)}`);
  }

  #client(service: Interface): string {
    const base = this.#names.get(service.bases[0] ?? "") ?? "Client";
    const procedures = ownProcedures(service, this.#contents.services);
    const scope = scopeOf(procedures);
    const body = [
      docstring(service.doc, `Calls an export of \`${service.name}\`.`),
      ...procedures.map((procedure) => this.#method(procedure, scope)),
    ];
    const heading = `class ${this.#names.get(service.name)}(${base}):`;
    return [heading, ...indent([body.join("\n\n")], 4)].join("\n");
  }

  #method({ name, parameters, result, doc }: Procedure, scope: Scope): string {
    const nameOf = (field: Field) => avoiding(this.#member(field.name), deadlineParameter);
    const defaults = defaultsOf(parameters);
    const taken = parameters.map(
      (field, index) =>
        `${nameOf(field)}: ${this.#spell(field.type, scope, "Sequence")}${defaults[index]}`,
    );
    const deadline = `within: Optional[${builtin("float", scope)}] = None`;
    const closing = `) -> ${this.#spell(result, scope)}:`;
    const given = parameters.map(
      (field) => `"${field.name}": (${this.#shape(field.type)}, ${nameOf(field)})`,
    );
    const call = `${result.kind === "void" ? "" : "return "}self._call("${name}", {`;
    const body = [
      docstring(doc, memberDocs(parameters)),
      listed(call, given, `}, ${this.#shape(result)}, within)`, 4),
    ];
    return [
      listed(`def ${this.#member(name)}(`, ["self", ...taken, "*", deadline], closing, 4),
      ...indent(body.filter(Boolean), 4),
    ].join("\n");
  }
}

function scalarName(name: ScalarName): string {
  if (name === "bool") return "bool";
  return name.startsWith("f") ? "float" : "int";
}

/** Python lets only the last ones be left out. */
function defaultsOf(fields: Field[]): string[] {
  const lastRequired = fields.findLastIndex(({ type }) => !isOptional(type));
  return fields.map((_, index) => (index > lastRequired ? " = None" : ""));
}

function docstring(...paragraphs: (string | undefined)[]): string {
  const lines = docLines(...paragraphs).map((line) => line.replace(/\\|"(?="|$)/g, "\\$&"));
  if (lines.length === 0) return "";
  return `"""${lines.join("\n")}${lines.length > 1 ? "\n" : ""}"""`;
}
