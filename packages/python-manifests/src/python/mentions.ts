// Which of the shared names a piece of Python reads and binds, judged from its text alone.

import { type Syntax, split } from "./syntax.ts";

export interface Mentions {
  reads: Set<string>;
  binds: Set<string>;
  /** What functions in it bind with `global`. */
  globals: Set<string>;
  /** Syntax nodes looked at. */
  size: number;
}

const scopes = /^(FunctionDefinition|LambdaExpression|ClassDefinition|.*ComprehensionExpression)$/;
const patterns = /^(Tuple|Array|Parenthesized)Expression$/;

export function mentionsIn(node: Syntax): Mentions {
  const found: Mentions = { reads: new Set(), binds: new Set(), globals: new Set(), size: 0 };
  visit(node, found);
  return found;
}

function visit(node: Syntax, outer: Mentions): void {
  const { type, children } = node;
  const isScope = scopes.test(type);
  const own = isScope ? { ...outer, reads: new Set<string>(), binds: new Set<string>() } : outer;
  const targets = new Set(targetsOf(node));
  for (const [index, child] of children.entries()) {
    const isKeyword = type === "ArgList" && children[index + 1]?.text === "=";
    const isDefined = isScope && /^(def|class)$/.test(children[index - 1]?.type ?? "");
    if (isDefined) outer.binds.add(child.text);
    else if (targets.has(child)) bind(child, own);
    else if (type === "ScopeStatement") own.globals.add(child.text);
    else if (!isKeyword) visit(child, own);
  }
  if (type === "VariableName") own.reads.add(node.text);
  if (type === "UpdateStatement" && children[0]) own.reads.add(children[0].text);
  outer.size = own.size + 1;
  for (const name of isScope ? own.reads : []) {
    if (!own.binds.has(name) || own.globals.has(name)) outer.reads.add(name);
  }
}

function bind(target: Syntax, found: Mentions): void {
  if (target.type === "VariableName") found.binds.add(target.text);
  else if (!patterns.test(target.type)) visit(target, found);
  else for (const part of target.children) bind(part, found);
}

/** Those of a node's children that it binds or deletes. */
function targetsOf({ type, children }: Syntax): Syntax[] {
  if (type === "AssignStatement") {
    const sides = split(children, "AssignOp");
    return sides.length > 1 ? sides.slice(0, -1).flat() : [];
  }
  if (/^(UpdateStatement|NamedExpression|CapturePattern)$/.test(type)) return children.slice(0, 1);
  if (type === "ImportStatement" || type === "DeleteStatement") return children;
  const isParameter = (index: number) =>
    type === "ParamList" && children[index - 1]?.type !== "AssignOp";
  let isLoopVariable = false;
  return children.filter((child, index) => {
    if (child.type === "for" || child.type === "in") isLoopVariable = child.type === "for";
    const isNamed = children[index - 1]?.type === "as" || children[index + 1]?.text === ":=";
    return isLoopVariable || isNamed || isParameter(index);
  });
}
