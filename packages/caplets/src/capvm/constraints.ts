import type { Field, Procedure } from "@ambience/lidl-lang";
import { compile } from "./bytecode.ts";
import { parseExpression } from "./parse.ts";
import { ConstraintError, type ConstraintProblem, type Expression } from "./tree.ts";
import { checkTypes } from "./typing.ts";

export interface ConstraintContext {
  /** Those that it applies to. With none, it is checked as far as can be without an interface. */
  procedures?: readonly Procedure[];
  /** Of the serving node. */
  facts?: readonly Field[];
}

/** Throws a `ConstraintError`. */
export function compileConstraint(text: string): number[] {
  const expression = parseExpression(text);
  checkTypes(expression, { facts: [] });
  return compile(expression);
}

/** Nothing if it has a syntax error. */
export function parseConstraint(text: string): Expression | undefined {
  try {
    return parseExpression(text);
  } catch (error) {
    if (error instanceof ConstraintError) return undefined;
    throw error;
  }
}

/** Empty if it is sound, and otherwise its first mistake. */
export function checkConstraint(
  text: string,
  { procedures = [], facts = [] }: ConstraintContext = {},
): ConstraintProblem[] {
  const general = problemOf(() => compileConstraint(text));
  if (general) return [general];
  const expression = parseExpression(text);
  const problems = procedures.map((procedure) =>
    problemOf(() => checkTypes(expression, { procedure, facts })),
  );
  const found = problems.filter((problem) => problem !== undefined);
  if (found[0] === undefined) return [];
  // Scoping it away would leave that procedure unconstrained.
  const ambiguous = found.find(({ naming }) => naming === "ambiguous");
  if (ambiguous) return [ambiguous];
  const fits = procedures.filter((_, index) => !problems[index]).map(({ name }) => name);
  if (fits.length === 0) return found.sort(mostTellingFirst).slice(0, 1);
  const hint = `it applies to every procedure: scope it to \`${fits.join("` or `")}\``;
  return [{ ...found[0], hint, fits }];
}

/** The procedure that was meant gets further into the expression, or has a near miss. */
function mostTellingFirst(a: ConstraintProblem, b: ConstraintProblem): number {
  const isNearMiss = ({ hint }: ConstraintProblem) => Number(hint?.startsWith("did you") ?? false);
  const isUnknown = ({ naming }: ConstraintProblem) => Number(naming === "unknown");
  return b.start - a.start || isUnknown(a) - isUnknown(b) || isNearMiss(b) - isNearMiss(a);
}

function problemOf(attempt: () => unknown): ConstraintProblem | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    if (error instanceof ConstraintError) return error.problem;
    throw error;
  }
}

/** Both ends are included, and either may be left open. */
export function rangeExpression(
  argument: string,
  { min, max }: { min?: number | bigint | string; max?: number | bigint | string },
): string {
  const bounds = [
    ...(min === undefined ? [] : [`${argument} >= ${min}`]),
    ...(max === undefined ? [] : [`${argument} <= ${max}`]),
  ];
  return bounds.join(" && ") || "true";
}
