// Finds, ahead of any call, what would make the machine refuse every one.

import {
  type EnumType,
  type Field,
  nearest,
  type Procedure,
  type Type,
  typeName,
} from "@ambience/lidl-lang";
import { printExpression } from "./print.ts";
import { ConstraintError, type Expression, isComparison, type Span } from "./tree.ts";

export interface Names {
  /** Without one, nothing is known: any name may be anything. */
  procedure?: Procedure;
  facts: readonly Field[];
}

const sorts = {
  integer: "an integer",
  float: "a float",
  boolean: "true or false",
  string: "a string",
  vector: "a vector",
  enum: "an enum",
  struct: "a struct",
  union: "a union",
  array: "an array",
  optional: "an optional",
  void: "nothing",
};
type Sort = keyof typeof sorts;

/** Undefined where it is not known. */
type Typed = { sort: Sort; type?: Type } | undefined;
type Binary = Extract<Expression, { kind: "binary" }>;

const quote = (expression: Expression) => `\`${printExpression(expression)}\``;
const list = (names: string[]) => names.map((name) => `\`${name}\``).join(", ");

function typed(type: Type): NonNullable<Typed> {
  if (type.kind === "ptr") return typed(type.target);
  if (type.kind !== "scalar") return { sort: type.kind, type };
  if (type.name === "bool") return { sort: "boolean" };
  return { sort: type.name.startsWith("f") ? "float" : "integer" };
}

function suggest(name: string, known: string[]): string | undefined {
  const close = nearest(name, known);
  if (close) return `did you mean \`${close}\`?`;
  return known.length > 0 ? `there is ${list(known.slice(0, 12))}` : undefined;
}

/** Throws a `ConstraintError` at the first mistake. */
export function checkTypes(expression: Expression, names: Names): void {
  new Typing(names).require(expression, ["boolean"]);
}

class Typing {
  readonly #procedure: Procedure | undefined;
  readonly #visible: Field[];

  constructor({ procedure, facts }: Names) {
    this.#procedure = procedure;
    this.#visible = procedure ? [...procedure.parameters, ...facts] : [];
  }

  require(expression: Expression, wanted: Sort[], hint?: string): Typed {
    const found = this.#typeOf(expression);
    if (found === undefined || wanted.includes(found.sort)) return found;
    const needed = wanted.map((sort) => sorts[sort]).join(" or ");
    const message = `${quote(expression)} is ${sorts[found.sort]}, but must be ${needed} here`;
    throw new ConstraintError(expression, message, hint);
  }

  #find(name: string): Field | undefined {
    return this.#visible.find((each) => each.name === name);
  }

  #typeOf(expression: Expression): Typed {
    switch (expression.kind) {
      case "integer":
      case "boolean":
        return { sort: expression.kind };
      case "decimal":
        return { sort: "float" };
      case "text":
        return { sort: "string" };
      case "name":
        return this.#name(expression, expression.name);
      case "field":
        return this.#field(expression, expression.operand, expression.name);
      case "not":
        this.require(expression.operand, ["boolean"]);
        return { sort: "boolean" };
      case "length":
        this.require(expression.operand, ["string", "vector"]);
        return { sort: "integer" };
      case "binary":
        return this.#binary(expression);
    }
  }

  #name(at: Span, name: string): Typed {
    if (this.#procedure === undefined) return undefined;
    const [found, hidden] = this.#visible.filter((each) => each.name === name);
    // The machine would read the argument, so the caller could choose what was meant to be measured.
    if (hidden) {
      const message = `\`${name}\` is both an argument of \`${this.#procedure.name}\` and a fact of the node`;
      throw new ConstraintError(at, message, "give the fact another name", "ambiguous");
    }
    if (found) return typed(found.type);
    const message = `\`${name}\` is neither an argument of \`${this.#procedure.name}\` nor a fact of the node`;
    const known = this.#visible.map((each) => each.name);
    throw new ConstraintError(at, message, suggest(name, known), "unknown");
  }

  #field({ end }: Span, operand: Expression, name: string): Typed {
    const type = this.require(operand, ["struct"])?.type;
    if (type?.kind !== "struct") return undefined;
    const field = type.fields.find((each) => each.name === name);
    if (field) return typed(field.type);
    const known = type.fields.map((each) => each.name);
    const at = { start: end - name.length, end };
    throw new ConstraintError(
      at,
      `\`${typeName(type)}\` has no field \`${name}\``,
      suggest(name, known),
    );
  }

  #binary(expression: Binary): Typed {
    const { operator, left, right } = expression;
    if (isComparison(operator)) {
      this.#comparison(expression);
      return { sort: "boolean" };
    }
    const sort = operator === "+" || operator === "-" ? "integer" : "boolean";
    const hint = sort === "integer" ? "`+` and `-` are only for integers" : undefined;
    for (const side of [left, right]) this.require(side, [sort], hint);
    return { sort };
  }

  #comparison(expression: Binary): void {
    const { operator, left, right } = expression;
    if (operator !== "==" && operator !== "!=") {
      const hint = `only numbers have an order: use \`==\` or \`!=\``;
      for (const side of [left, right]) this.require(side, ["integer", "float"], hint);
      return;
    }
    // What may be an enum's member is looked at second.
    const [first, second] = this.#memberName(left) === undefined ? [left, right] : [right, left];
    if (this.#memberName(second) !== undefined && this.#memberName(first) !== undefined) {
      this.#typeOf(second);
    }
    const a = this.#comparable(first);
    const member = this.#memberName(second);
    if (a?.type?.kind === "enum" && member !== undefined) {
      checkMember(second, member, a.type);
      return;
    }
    const b = this.#comparable(second);
    // With no interface, a string may be a member of whatever the other side is.
    if (a === undefined || b === undefined || familyOf(a) === familyOf(b)) return;
    const message = `cannot compare ${quote(first)}, ${describe(a)}, with ${quote(second)}, ${describe(b)}`;
    throw new ConstraintError(expression, message);
  }

  #comparable(side: Expression): Typed {
    const found = this.#typeOf(side);
    if (found && ["vector", "struct", "union", "array", "optional"].includes(found.sort)) {
      throw new ConstraintError(side, `cannot compare ${quote(side)}, ${sorts[found.sort]}`);
    }
    return found;
  }

  #memberName(side: Expression): string | undefined {
    if (side.kind === "text") return side.value;
    return side.kind === "name" && !this.#find(side.name) ? side.name : undefined;
  }
}

function checkMember(at: Span, name: string, type: EnumType): void {
  const known = type.members.map((member) => member.name);
  if (known.includes(name)) return;
  throw new ConstraintError(at, `\`${type.name}\` has no member \`${name}\``, suggest(name, known));
}

function familyOf(found: NonNullable<Typed>): string {
  return found.sort === "float" ? sorts.integer : describe(found);
}

function describe({ sort, type }: NonNullable<Typed>): string {
  return type?.kind === "enum" ? `a \`${type.name}\`` : sorts[sort];
}
