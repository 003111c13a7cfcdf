import type { Syntax } from "./syntax.ts";

const isLogic = ({ type }: Syntax) => type === "and" || type === "or" || type === "not";

export const isComparison = ({ type, children: [, operator] }: Syntax) =>
  type === "BinaryExpression" && /^(CompareOp|in|not|is)$/.test(operator?.type ?? "");

/** The grammar lets `not` reach over `and` and `or`, so such a chain is read again from its parts. */
export function logicalParts(node: Syntax): Syntax[] {
  const operator = node.children[node.type === "UnaryExpression" ? 0 : 1];
  const isChain = /^(Unary|Binary)Expression$/.test(node.type) && !isComparison(node);
  return isChain && operator && isLogic(operator) ? node.children.flatMap(logicalParts) : [node];
}
