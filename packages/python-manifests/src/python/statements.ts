// Follows a file's statements. One that is beyond the subset is skipped, and the user is told.

import { quote } from "@ambience/manifest-model/yaml";
import { attributeOf } from "./builtins.ts";
import { Expressions } from "./expressions.ts";
import { mentionsIn } from "./mentions.ts";
import type { Namespace } from "./namespace.ts";
import { itemsOf, operate, truthOf, unfit } from "./operators.ts";
import { contains, excerpt, type Syntax, split, statementsOf } from "./syntax.ts";
import { type Unknown, unknown, type Value } from "./values.ts";

/** Of Python's own library, so importing them declares nothing. */
const harmlessModules = new Set(
  `__future__ abc collections copy dataclasses enum functools glob itertools json logging math os
  pathlib platform random re shutil string subprocess sys tempfile time typing`.split(/\s+/),
);

const textOf = (nodes: Syntax[] = []) => nodes.map(({ text }) => text).join("");

export class Statements {
  readonly #space: Namespace;
  readonly #expressions: Expressions;
  readonly #ambictl: Value;

  /** `ambictl` is what importing the original's module gives. */
  constructor(space: Namespace, ambictl: Value) {
    this.#space = space;
    this.#expressions = new Expressions(space);
    this.#ambictl = ambictl;
  }

  run(block: Syntax): void {
    for (const statement of statementsOf(block)) {
      this.#space.budget.spend(1, statement.at);
      const obstacle = this.#follow(statement);
      if (!obstacle) continue;
      this.#space.skip(statement, unknown(obstacle.why, obstacle.at));
      this.#space.tell(obstacle.at, obstacle.why);
    }
  }

  /** Answers what kept it from being followed, if anything. */
  #follow(node: Syntax): Unknown | undefined {
    switch (node.type) {
      case "PassStatement":
      case "ScopeStatement":
      case ";":
        return undefined;
      case "StatementGroup":
        return void this.run(node);
      case "ExpressionStatement":
        return this.#expression(node);
      case "AssignStatement":
        return this.#assign(node);
      case "UpdateStatement":
        return this.#update(node);
      case "IfStatement":
        return this.#branch(node);
      case "ForStatement":
        return this.#loop(node);
      case "AssertStatement":
        return this.#assert(node);
      case "ImportStatement":
        return this.#import(node);
      case "FunctionDefinition":
      case "ClassDefinition":
      case "DecoratedStatement":
        return this.#define(node);
      case "RaiseStatement":
        return unknown(`Python would stop here, at ${excerpt(node)}`, node.at);
      default:
        return beyond(node);
    }
  }

  #expression(node: Syntax): undefined {
    const value = this.#expressions.evaluateAll(node.children, node);
    if (value.kind === "unknown" && node.text.trim() !== "...") {
      this.#space.tell(value.at, value.why);
    }
  }

  #assign(node: Syntax): Unknown | undefined {
    const untyped = node.children.filter(({ type }) => type !== "TypeDef");
    const sides = split(untyped, "AssignOp");
    if (sides.length < 2) return undefined;
    const value = this.#expressions.evaluateAll(sides.pop() ?? [], node);
    return sides.every((side) => this.#expressions.assign(side, value)) ? undefined : beyond(node);
  }

  #update(node: Syntax): Unknown | undefined {
    const [target, operator, ...rest] = node.children;
    if (target?.type !== "VariableName" || operator?.type !== "UpdateOp") return beyond(node);
    const { budget, names } = this.#space;
    const before = this.#expressions.evaluate(target);
    const change = this.#expressions.evaluateAll(rest, node);
    if (before.kind !== "list" && before.kind !== "dict") {
      const after = operate(operator.text.slice(0, -1), before, change, node.at, budget);
      budget.spend(itemsOf(after)?.length ?? 0, node.at);
      return void names.set(target.text, after);
    }
    // A list grows in place, so its other names see that too.
    const extend = attributeOf(before, "extend", node.at, budget);
    if (operator.text !== "+=" || extend.kind !== "function") return beyond(node);
    return void extend.call({ at: node.at, positional: [change], named: new Map() });
  }

  #branch({ children }: Syntax): Unknown | undefined {
    for (const [index, body] of children.entries()) {
      const condition = children[index - 1];
      if (body.type !== "Body" || !condition) continue;
      const tested = condition.type === "else" ? undefined : this.#expressions.evaluate(condition);
      const truth = !tested || truthOf(tested);
      if (truth) return void this.run(body);
      if (tested && truth === undefined) return unfit(tested, "testing", condition.at);
    }
    return undefined;
  }

  #loop(node: Syntax): Unknown | undefined {
    const [keyword, ...rest] = node.children;
    const body = rest.pop();
    const [targets = [], source = []] = split(rest, "in");
    const leaves = ({ type }: Syntax) => type === "BreakStatement" || type === "ContinueStatement";
    if (contains(node, leaves) || rest.some(({ type }) => type === "else")) {
      return unknown("a loop with 'break', 'continue' or 'else' is not evaluated", node.at);
    }
    if (keyword?.type !== "for" || !body) return beyond(node);
    const walked = this.#expressions.evaluateAll(source, node);
    const items = itemsOf(walked);
    if (!items) return unfit(walked, "a loop over", node.at);
    for (const item of items) {
      if (!this.#expressions.assign(targets, item)) return beyond(node);
      this.run(body);
    }
    return walked.spoiled;
  }

  #assert({ children: [, claim], at }: Syntax): Unknown | undefined {
    const isFalse = claim && truthOf(this.#expressions.evaluate(claim)) === false;
    return isFalse ? unknown("Python would stop here, as the assertion fails", at) : undefined;
  }

  #import({ children, at }: Syntax): Unknown | undefined {
    const parts = children.filter(({ type }) => !/^(from|\(|\))$/.test(type));
    const runs = split(parts, "import");
    const from = runs.length > 1 ? textOf(runs[0]) : undefined;
    for (const imported of split(runs.at(-1) ?? [], ",")) {
      const [name = "", alias] = split(imported, "as").map(textOf);
      const module = from ?? name;
      const [root = ""] = module.split(".");
      const isDsl = root === "ambictl";
      const unread = unknown(`the module ${quote(module)} is not read`, at);
      const isStranger = !isDsl && !harmlessModules.has(root);
      if (name === "*" && isStranger) return unread;
      if (isStranger) this.#space.warn(at, unread.why);
      let value = isDsl ? this.#ambictl : { ...unread, isModule: true };
      if (from !== undefined) value = attributeOf(value, name, at, this.#space.budget);
      if (name !== "*") this.#space.names.set(alias ?? (from === undefined ? root : name), value);
    }
    return undefined;
  }

  /** A definition matters only once it is used, but for the parts that Python runs at once. */
  #define(node: Syntax): undefined {
    const cause = unknown(`${excerpt(node)} is not evaluated`, node.at);
    for (const code of partsRunAtOnce(node)) {
      if (this.#space.expose([{ ...cause, code }], cause).declares) {
        this.#space.tell(code.at, `${excerpt(code)} is not evaluated`);
      }
    }
    for (const name of mentionsIn(node).binds) {
      this.#space.names.set(name, { ...cause, code: node });
    }
  }
}

const beyond = (node: Syntax) => unknown(`${excerpt(node)} is not evaluated`, node.at);

/** Calls outside the bodies of functions, and what a decorator outside a class is given. */
function partsRunAtOnce(node: Syntax, isInClass = false): Syntax[] {
  const { type, children } = node;
  if (type === "CallExpression" || (type === "DecoratedStatement" && !isInClass)) return [node];
  const isFunction = type === "FunctionDefinition" || type === "LambdaExpression";
  const parts = isFunction ? children.slice(0, -1) : children;
  return parts.flatMap((part) => partsRunAtOnce(part, isInClass || type === "ClassDefinition"));
}
