// Lists of members and of parameters, and where to go on after a mistake in one.

import { type Input, Mismatch } from "./input.ts";

/** `afterName` follows the name of each element. */
interface Body {
  open: string;
  separator: string;
  close: string;
  afterName?: string;
}

export const bodies = {
  fields: { open: "{", separator: ";", close: "}", afterName: ":" },
  members: { open: "{", separator: ",", close: "}" },
  procedures: { open: "{", separator: ";", close: "}", afterName: "(" },
  parameters: { open: "(", separator: ",", close: ")", afterName: ":" },
} satisfies Record<string, Body>;

/** Zero or more elements. The separator after the last is optional. */
export function readBody<T>(input: Input, body: Body, element: () => T): T[] {
  const { open, separator, close } = body;
  const elements: T[] = [];
  input.expect(open);
  while (!input.accept(close)) {
    if (hasLeft(input, body)) {
      input.note(`\`${close}\``);
      break;
    }
    const start = input.next;
    try {
      elements.push(element());
      if (input.accept(separator) || input.isAt(close)) continue;
      input.note(`\`${separator}\` or \`${close}\``);
      if (isAtElement(input, body)) continue;
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      input.note(error.expected);
    }
    skipElement(input, body, start);
    // The bracket is missed only after a whole member: otherwise it is one mistake.
    if (hasLeft(input, body) && (close === ")" || !input.isAt(separator, -1))) break;
  }
  return elements;
}

/** Stops after a separator of either kind, or before a line that starts an element. */
function skipElement(input: Input, body: Body, start: number): void {
  let depth = 0;
  for (input.next = start; !hasLeft(input, body) && !input.isAt(body.close); input.next++) {
    const isPast = input.next >= Math.max(input.mismatches.at(-1)?.index ?? 0, start + 1);
    if (isPast && input.startsLine() && isAtElement(input, body)) return;
    if (input.accept(";")) return;
    if (depth <= 0 && input.accept(",")) return;
    if (input.isAt("<") || input.isAt("(")) depth++;
    if (input.isAt(">") || input.isAt(")")) depth--;
  }
}

/** Whether the list's closing bracket was left out. */
function hasLeft(input: Input, { close }: Body): boolean {
  if (input.isAtEnd()) return true;
  if (close !== ")") return false;
  const isAtProcedure = input.startsLine() && isAtElement(input, bodies.procedures);
  return isAtProcedure || input.isAt("->") || input.isAt("}") || isAtLastSemicolon(input);
}

/** One that another parameter follows was meant as a comma. */
function isAtLastSemicolon(input: Input): boolean {
  return input.isAt(";") && !input.isAt(")", 1) && !input.isAt(":", 2);
}

function isAtElement(input: Input, { afterName }: Body): boolean {
  return input.isAt("name") && (afterName === undefined || input.isAt(afterName, 1));
}
