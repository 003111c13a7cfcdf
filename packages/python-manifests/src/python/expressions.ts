// Evaluates the subset's expressions. Any other gives an unknown value.

import { attributeOf } from "./builtins.ts";
import { evaluateCall } from "./calls.ts";
import { joined, numberOf, stringOf } from "./literals.ts";
import { isComparison, logicalParts } from "./logic.ts";
import { mentionsIn } from "./mentions.ts";
import type { Namespace } from "./namespace.ts";
import { itemAt, itemsOf, operate, setItem, textOf, truthOf, unfit } from "./operators.ts";
import { contains, excerpt, inside, type Syntax, split } from "./syntax.ts";
import {
  bool,
  current,
  dict,
  int,
  list,
  none,
  tuple,
  type Unknown,
  unknown,
  type Value,
} from "./values.ts";

export class Expressions {
  readonly #space: Namespace;

  constructor(space: Namespace) {
    this.#space = space;
  }

  evaluate(node: Syntax): Value {
    const value = this.#value(node) ?? this.#skip(node, `${excerpt(node)} is not evaluated`);
    // Paying for a new value's size keeps a doubling loop from filling the memory.
    const isNew = value.at === node.at;
    const size = value.kind === "str" ? value.value.length / 16 : isNew && itemsOf(value)?.length;
    this.#space.budget.spend(1 + (size || 0), node.at);
    return value;
  }

  /** `a` is a value, and `a, b` or `a,` a tuple. */
  evaluateAll(nodes: Syntax[], whole: Syntax): Value {
    const [only, next] = nodes;
    return only && !next ? this.evaluate(only) : this.#sequence(nodes, whole, tuple);
  }

  /** Binds a name, several names or an item of a dict, and answers whether it could. */
  assign(targets: Syntax[], value: Value): boolean {
    const [target, next] = targets;
    if (target && !next) return this.#assignOne(target, value);
    const parts = split(targets, ",");
    const items = itemsOf(value);
    if (items?.length !== parts.length || parts.some((part) => part.length > 1)) return false;
    return [...items].every((item, index) => this.assign(parts[index] ?? [], item));
  }

  #assignOne(target: Syntax, value: Value): boolean {
    if (target.type === "TupleExpression") return this.assign(inside(target), value);
    if (target.type === "VariableName") return Boolean(this.#space.names.set(target.text, value));
    const [object, subscript] = target.children;
    if (target.type !== "MemberExpression" || !object || !subscript) return false;
    const owner = this.evaluate(object);
    if (subscript.type === "Subscript") {
      const [index, more] = inside(subscript);
      if (index && !more && setItem(owner, this.evaluate(index), value)) return true;
    }
    const cause = unknown(`setting ${excerpt(target)} is not evaluated`, target.at);
    // Setting a part of what is unknown anyway, such as the build's settings, changes nothing.
    if (owner.kind === "unknown") return !this.#space.expose([owner, value], cause).changes;
    owner.spoiled = cause;
    return false;
  }

  #skip(node: Syntax, why: string | Unknown): Unknown {
    const cause = typeof why === "string" ? unknown(why, node.at) : unknown(why.why, why.at);
    const acts = ({ type }: Syntax) => type === "CallExpression" || type === "NamedExpression";
    if (contains(node, acts) && this.#space.skip(node, cause).declares) {
      this.#space.tell(cause.at, cause.why);
    }
    return { ...cause, code: node };
  }

  #value(node: Syntax): Value | undefined {
    const { type, text, children, at } = node;
    const [first, , third] = children;
    switch (type) {
      case "None":
        return none(at);
      case "Boolean":
        return bool(text === "True", at);
      case "Number":
        return numberOf(node);
      case "String":
      case "FormatString":
        return stringOf(node, (replacement) => this.#replacement(replacement));
      case "ContinuedString":
        return joined(
          children.map((part) => this.evaluate(part)),
          node,
        );
      case "VariableName":
        return this.#space.lookUp(text, at);
      case "ParenthesizedExpression":
        return this.evaluateAll(inside(node), node);
      case "TupleExpression":
        return this.#sequence(inside(node), node, tuple);
      case "ArrayExpression":
        return this.#sequence(inside(node), node, list);
      case "DictionaryExpression":
        return this.#dict(node);
      case "ArrayComprehensionExpression":
      case "DictionaryComprehensionExpression":
        return this.#comprehension(node);
      case "LambdaExpression":
        return { ...unknown("a lambda is not evaluated", at), code: node };
      case "MemberExpression":
        return first && this.#member(first, node);
      case "CallExpression":
        return evaluateCall(node, this.#space, (part) => this.evaluate(part));
      case "ConditionalExpression":
        return third && this.#choice(third, node);
      case "UnaryExpression":
      case "BinaryExpression":
        return this.#operation(node);
      default:
        return undefined;
    }
  }

  #replacement(node: Syntax): Value {
    const [only, more] = inside(node);
    if (only && !more) return textOf(this.evaluate(only), node.at);
    return this.#skip(node, `the format ${excerpt(node)} is not evaluated`);
  }

  #sequence(nodes: Syntax[], { at }: Syntax, make: typeof list): Value {
    let failure: Value | undefined;
    const items = split(nodes, ",").flatMap(([first, starred]) => {
      if (!starred) return first ? [this.evaluate(first)] : [];
      const spread = this.evaluate(starred);
      const more = itemsOf(spread);
      if (!more) failure = unfit(spread, "spreading", starred.at);
      this.#space.budget.spend(more?.length ?? 0, at);
      return more ?? [];
    });
    return failure ?? make(items, at);
  }

  #dict(node: Syntax): Value {
    const made = dict(node.at);
    for (const entry of split(inside(node), ",")) this.#addEntry(made, entry);
    return made;
  }

  /** `key: value` or `**other` */
  #addEntry(made: Value, [first, second, third]: Syntax[]): void {
    if (!first || !second) return;
    const given = current(this.evaluate(third ? first : second));
    let isAdded = third !== undefined && setItem(made, given, this.evaluate(third));
    if (!third && given.kind === "dict") {
      this.#space.budget.spend(given.entries.size, first.at);
      isAdded = [...given.entries.values()].every(([key, value]) => setItem(made, key, value));
    }
    if (!isAdded) made.spoiled ??= unfit(given, "a dict's entry from", first.at);
  }

  /** With one `for`, and any number of `if`. */
  #comprehension(node: Syntax): Value | undefined {
    const [element = [], loop = [], another] = split(inside(node), "for");
    const [targets = [], rest = []] = split(loop, "in");
    const [source, ...conditions] = split(rest, "if").flat();
    if (!source || another) return undefined;
    const walked = this.evaluate(source);
    const items = itemsOf(walked);
    if (!items) return this.#skip(node, unfit(walked, "a loop over", source.at));

    const { names } = this.#space;
    const variables = targets.flatMap((target) => [...mentionsIn(target).reads]);
    const hidden = variables.map((name) => [name, names.get(name)] as const);
    const made = node.type.startsWith("Array") ? list([], node.at) : dict(node.at);
    const add = (item: Value) => {
      if (!this.assign(targets, item)) return false;
      for (const condition of conditions) {
        const truth = truthOf(this.evaluate(condition));
        if (!truth) return truth === false;
      }
      if (made.kind === "dict") this.#addEntry(made, element);
      else made.items.push(this.evaluateAll(element, node));
      return true;
    };
    const isWhole = [...items].every(add);
    for (const [name, value] of hidden) {
      if (value) names.set(name, value);
      else names.delete(name);
    }
    return isWhole ? made : undefined;
  }

  #member(object: Syntax, { children: [, subscript, property], at }: Syntax): Value | undefined {
    if (property) return attributeOf(this.evaluate(object), property.text, at, this.#space.budget);
    const [index, more] = subscript ? inside(subscript) : [];
    if (!index || more || index.type === "Slice") return undefined;
    return itemAt(this.evaluate(object), this.evaluate(index), at);
  }

  #choice(condition: Syntax, node: Syntax): Value | undefined {
    const tested = this.evaluate(condition);
    const truth = truthOf(tested);
    if (truth === undefined) return this.#skip(node, unfit(tested, "testing", condition.at));
    const chosen = node.children.at(truth ? 0 : -1);
    return chosen && this.evaluate(chosen);
  }

  #operation(node: Syntax): Value | undefined {
    const parts = logicalParts(node);
    if (parts.length > 1) return this.#logic(parts, node);
    const [left, right] = [node.children[0], node.children.at(-1)];
    if (!left || !right) return undefined;
    if (node.type === "UnaryExpression") {
      if (left.text !== "-") return undefined;
      const operand = this.evaluate(right);
      if (operand.kind === "float") return { ...operand, value: -operand.value };
      return operate("-", int(0n, node.at), operand, node.at, this.#space.budget);
    }
    // `a < b < c` is not `(a < b) < c`.
    if (isComparison(node) && isComparison(left)) return undefined;
    const operator = inside(node).map(({ text }) => text);
    const [a, b] = [this.evaluate(left), this.evaluate(right)];
    return operate(operator.join(" "), a, b, node.at, this.#space.budget);
  }

  #logic(parts: Syntax[], node: Syntax): Value | undefined {
    let result: Value | undefined;
    for (const alternative of split(parts, "or")) {
      for (const term of split(alternative, "and")) {
        const operand = this.evaluateAll(term.slice(-1), node);
        const truth = truthOf(operand);
        if (truth === undefined) return this.#skip(node, unfit(operand, "testing", node.at));
        const nots = term.length - 1;
        result = nots === 0 ? operand : bool(truth === (nots % 2 === 0), node.at);
        if (!truthOf(result)) break;
      }
      if (result && truthOf(result)) break;
    }
    return result;
  }
}
