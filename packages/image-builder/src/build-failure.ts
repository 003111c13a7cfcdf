import type { Diagnostic, Location } from "@ambience/lidl-lang";

/** The project is at fault. Thrown inside a build, and given to its caller as diagnostics. */
export class BuildFailure extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(({ message }) => message).join("\n"));
    this.diagnostics = diagnostics;
  }
}

export function errorAt(at: Location, code: string, message: string, hint?: string): Diagnostic {
  return { ...at, severity: "error", code, message, ...(hint === undefined ? {} : { hint }) };
}

/** Like `Promise.all`, but waits for every part, so that one build reports every failure. */
export async function all<Parts extends readonly unknown[] | []>(parts: Parts) {
  const settled = await Promise.allSettled(parts);
  const reasons = settled.flatMap((part) => (part.status === "rejected" ? [part.reason] : []));
  if (reasons.length === 0) return Promise.all(parts);
  const unexpected = reasons.find((reason) => !(reason instanceof BuildFailure));
  throw unexpected ?? new BuildFailure(reasons.flatMap((reason) => reason.diagnostics));
}
