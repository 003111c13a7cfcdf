// Finds a mistake in a token's limits as it is made, rather than as a refusal of every call.

import { type Constraint, checkConstraint, type Limits } from "@ambience/caplets";
import type { Field, Procedure } from "@ambience/lidl-lang";
import type { Plan } from "../plan/types.ts";
import { quote, suggest } from "../yaml/report.ts";
import { LimitError, type TokenPart } from "./limit-error.ts";

export interface TokenTarget {
  plan: Plan;
  instance: string;
  /** The procedures that the token being narrowed allows, if not all. */
  inherited?: string[];
}

/** What a token's expressions may name. */
export interface TokenScope {
  procedures: Procedure[];
  allowed: Procedure[];
  facts: Field[];
}

/** Of all but the constraints, for which it gives the scope. */
export function checkLimits(
  { allow, node }: Limits,
  { plan, instance, inherited }: TokenTarget,
): TokenScope {
  const server = named("instance", "instance", plan.instances, instance);
  const { procedures } = named("instance", "service", plan.services, server.service).implements;
  const { facts = [] } = named("instance", "node", plan.nodes, server.node);
  for (const name of allow ?? []) named("allow", "procedure", procedures, name);
  if (node !== undefined) named("node", "node", plan.nodes, node);
  const allowed = procedures.filter(({ name }) => (allow ?? inherited)?.includes(name) ?? true);
  return { procedures, allowed, facts };
}

export function checkExpression(
  part: TokenPart,
  { procedure, expression }: Constraint,
  scope: TokenScope | undefined,
): void {
  let procedures = scope?.allowed;
  if (scope && procedure !== undefined) {
    const scoped = named(part, "procedure", scope.procedures, procedure);
    if (!scope.allowed.includes(scoped)) {
      throw new LimitError(part, `${quote(procedure)} has a constraint, but is not allowed at all`);
    }
    procedures = [scoped];
  }
  const [problem] = checkConstraint(expression, { procedures, facts: scope?.facts });
  if (problem === undefined) return;
  const { start, end, message, fits } = problem;
  const hint = fits
    ? `it applies to every procedure that the token allows: put \`${fits[0]}:\` before it`
    : problem.hint;
  throw new LimitError(part, message, hint, { text: expression, start, end });
}

function named<T extends { name: string }>(part: TokenPart, what: string, all: T[], name: string) {
  const found = all.find((item) => item.name === name);
  if (found) return found;
  const names = all.map((item) => item.name);
  throw new LimitError(part, `unknown ${what} ${quote(name)}`, suggest(name, names));
}
