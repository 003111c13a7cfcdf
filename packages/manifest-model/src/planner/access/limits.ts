// The `allow` and `where` of a narrowed dependency.

import { checkConstraint, encodeFrame, TokenError } from "@ambience/caplets";
import type { Field, Interface, Procedure } from "@ambience/lidl-lang";
import type { Binding } from "../../plan/types.ts";
import type { WrittenDependency } from "../../project/manifest.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";
import type { Scalar, Span } from "../../yaml/tree.ts";

/**
 * Procedures are put in their interface's order. Nothing if the dependency is whole, or faulty.
 * `facts` are those of the server's node, unless a fault hides them.
 */
export function readLimits(
  reader: Reader,
  { server, allow, where }: WrittenDependency,
  needed: Interface,
  facts: Field[] | undefined,
): Binding["limits"] {
  const known = needed.procedures.map(({ name }) => name);
  const named = [...(allow ?? []), ...where.flatMap(({ procedure }) => procedure ?? [])];
  const strays = named.filter(({ text }) => !known.includes(text));
  for (const stray of strays) reader.unknown(stray, "procedure", known);
  if (strays.length > 0 || (!allow && where.length === 0)) return undefined;

  const allowed = needed.procedures.filter(
    ({ name }) => allow?.some(({ text }) => text === name) ?? true,
  );
  const constraints = where.flatMap(({ procedure, expression }) => {
    const scope = allowed.filter(({ name }) => name === (procedure?.text ?? name));
    if (procedure && scope.length === 0) {
      const message = `${quote(procedure.text)} has a constraint, but is not allowed at all`;
      return reader.error(procedure, "not-allowed", message, "add it to 'allow'") ?? [];
    }
    if (!isSound(reader, expression, facts ? scope : [], facts)) return [];
    return { ...(procedure && { procedure: procedure.text }), expression: expression.text.trim() };
  });
  if (constraints.length < where.length) return undefined;
  const limits = {
    ...(allow && { allow: allowed.map(({ name }) => name) }),
    ...(where.length > 0 && { where: constraints }),
  };
  return fitsFrame(reader, server, limits) ? limits : undefined;
}

function isSound(reader: Reader, expression: Scalar, procedures: Procedure[], facts?: Field[]) {
  const [problem] = checkConstraint(expression.text, { procedures, facts });
  if (problem === undefined) return true;
  const hint = problem.fits
    ? `it applies to every allowed procedure: write 'where: { ${problem.fits[0]}: "..." }'`
    : problem.hint;
  reader.error(within(expression, problem), "bad-constraint", problem.message, hint);
  return false;
}

/** A part of a scalar's text, or all of it where escapes or folding have moved its characters. */
function within(scalar: Scalar, part: Span): Span {
  const quotes = scalar.style === "plain" ? 0 : 1;
  const isAsWritten = scalar.end - scalar.start === scalar.text.length + 2 * quotes;
  if (!isAsWritten || scalar.style === "block" || scalar.aliasOf) return scalar;
  return { start: scalar.start + quotes + part.start, end: scalar.start + quotes + part.end };
}

function fitsFrame(reader: Reader, at: Span, limits: Binding["limits"]): boolean {
  try {
    // Across a network the frame also has the client's node, and a move must not make it too long.
    encodeFrame({ ...limits, node: "any" });
    return true;
  } catch (error) {
    if (!(error instanceof TokenError)) throw error;
    reader.error(at, "limits-too-long", error.message, "use fewer or shorter ones");
    return false;
  }
}
