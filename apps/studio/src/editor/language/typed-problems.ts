// What clangd finds in the C++ that is being edited, ahead of any build.

import type { Diagnostic } from "@ambience/lidl-lang";
import { create } from "zustand";
import { useProject } from "../../project/project.ts";
import { askLanguage } from "./connection.ts";

/** By the file that was checked. Any edit may outdate them all. */
export const useTypedProblems = create<{ byFile: Record<string, Diagnostic[]> }>(() => ({
  byFile: {},
}));

useProject.subscribe(({ sources }, before) => {
  if (sources !== before.sources) useTypedProblems.setState({ byFile: {} });
});

export async function check(path: string, isCurrent: () => boolean): Promise<void> {
  const problems = await askLanguage({ kind: "problems", path });
  if (!problems || !isCurrent()) return;
  useTypedProblems.setState(({ byFile }) => ({ byFile: { ...byFile, [path]: problems } }));
}

/** Those on lines of which the build, whose columns may differ, has said nothing. */
export function typedProblemsBeyond(built: Diagnostic[]): Diagnostic[] {
  const lineOf = ({ file, start }: Diagnostic) => `${file}:${start.line}`;
  const known = new Set(built.map(lineOf));
  const typed = Object.values(useTypedProblems.getState().byFile).flat();
  return typed.filter((problem) => !known.has(lineOf(problem)));
}
