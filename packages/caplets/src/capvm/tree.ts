/** Offsets into an expression's text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface ConstraintProblem extends Span {
  message: string;
  hint?: string;
  /** If a name is at fault: it means two things, or nothing. */
  naming?: "ambiguous" | "unknown";
  /** If it makes sense for only some of the procedures: those, to which it could be scoped. */
  fits?: string[];
}

export class ConstraintError extends Error {
  readonly problem: ConstraintProblem;

  constructor(
    { start, end }: Span,
    message: string,
    hint?: string,
    naming?: ConstraintProblem["naming"],
  ) {
    super(message);
    this.problem = {
      start,
      end,
      message,
      ...(hint !== undefined && { hint }),
      ...(naming && { naming }),
    };
  }
}

export const comparisons = ["<", "==", "<=", ">", "!=", ">="] as const;
export type Operator = (typeof comparisons)[number] | "&&" | "||" | "+" | "-";

export type Term =
  | { kind: "integer"; value: bigint }
  | { kind: "decimal"; value: number }
  | { kind: "boolean"; value: boolean }
  | { kind: "text"; value: string }
  | { kind: "name"; name: string }
  | { kind: "field"; operand: Expression; name: string }
  | { kind: "not" | "length"; operand: Expression }
  | { kind: "binary"; operator: Operator; left: Expression; right: Expression };

export type Expression = Term & Span;

export const isComparison = (operator: string) => comparisons.some((each) => each === operator);

/** How tightly a binary operator binds. 0 for anything else. */
export function precedenceOf(operator: string): number {
  if (isComparison(operator)) return 3;
  if (operator === "+" || operator === "-") return 4;
  return ["||", "&&"].indexOf(operator) + 1;
}

/** As lidl has them. */
export const isIdentifier = (text: string) =>
  /^[A-Za-z]\w*$/.test(text) && text !== "true" && text !== "false";
