// The project's files in the making. Each knows where it is from, so that whatever a check finds
// in it is shown in a file that the user has.

import type { Diagnostic, Location } from "@ambience/lidl-lang";
import type { Problems } from "../problems.ts";

/** The name of a file with the same lines, one place for the whole file, or a way to find one. */
export type Origin = string | Location | ((problem: Diagnostic) => Location);

export class Draft {
  readonly files = new Map<string, string>();
  readonly problems: Problems;
  readonly #origins = new Map<string, Origin>();

  constructor(problems: Problems) {
    this.problems = problems;
  }

  add(path: string, text: string, origin?: Origin): void {
    this.files.set(path, text);
    if (origin) this.#origins.set(path, origin);
  }

  report(diagnostics: Diagnostic[]): void {
    for (const problem of diagnostics) {
      const origin = this.#origins.get(problem.file) ?? problem.file;
      if (typeof origin === "string") this.problems.add({ ...problem, file: origin });
      else
        this.problems.add({
          ...problem,
          ...(typeof origin === "function" ? origin(problem) : origin),
        });
    }
  }
}
