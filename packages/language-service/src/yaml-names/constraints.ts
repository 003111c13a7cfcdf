// The parameters, fields and enum members in a narrowed wire's `where`.

import { type Expression, parseConstraint } from "@ambience/caplets";
import { type Field, type Procedure, type Type, withoutPointers } from "@ambience/lidl-lang";
import type { YamlNode } from "@ambience/manifest-model/yaml";
import { type Finder, parameterOf, type Served, textOf } from "./finder.ts";

const valueType = (field?: Field) => field && withoutPointers(field.type);

export function findInConstraint(
  finder: Finder,
  node: YamlNode,
  procedure: Procedure,
  served: Served,
): void {
  const { symbols } = served;
  const text = textOf(node);
  const parameter = (name: string) => procedure.parameters.find((each) => each.name === name);
  // An expression's span takes in its brackets and quotes.
  const offsetOf = (name: string, { end }: Expression) => text.lastIndexOf(name, end - name.length);

  function typeOf(expression: Expression): Type | undefined {
    switch (expression.kind) {
      case "name": {
        const { name } = expression;
        finder.note(node, parameterOf(served, procedure, name), offsetOf(name, expression));
        return valueType(parameter(name));
      }
      case "field": {
        const { name, operand } = expression;
        const owner = typeOf(operand);
        if (owner?.kind !== "struct") return undefined;
        finder.note(node, symbols.memberOf(owner, name), offsetOf(name, expression));
        return valueType(owner.fields.find((each) => each.name === name));
      }
      case "not":
      case "length":
        typeOf(expression.operand);
        return undefined;
      case "binary":
        noteMember(expression.right, typeOf(expression.left));
        noteMember(expression.left, typeOf(expression.right));
        return undefined;
      default:
        return undefined;
    }
  }

  /** Beside an enum, a string or a name that is no parameter is one of its members. */
  function noteMember(side: Expression, other: Type | undefined): void {
    const word = side.kind === "name" && !parameter(side.name) ? side.name : undefined;
    const name = side.kind === "text" ? side.value : word;
    if (other?.kind !== "enum" || name === undefined) return;
    finder.note(node, symbols.memberOf(other, name), offsetOf(name, side));
  }

  const expression = parseConstraint(text);
  if (expression) typeOf(expression);
}
