import { type Diagnostic, formatDiagnostic } from "@ambience/lidl-lang";
import { create } from "zustand";
import { typedProblemsBeyond, useTypedProblems } from "../editor/language/typed-problems.ts";
import { useBrokenInterfaces } from "../flash/flashed-interfaces.ts";
import { useRun } from "../run/state.ts";
import { type Entity, keyOf } from "../shell/view.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { isUnreadable, sync, useProject } from "./project.ts";

interface Problems {
  /** From the checks, the compiler and the server. Errors come first. */
  all: Diagnostic[];
  /** Those that concern a box on the canvas, by its `keyOf`. */
  byEntity: ReadonlyMap<string, Diagnostic[]>;
}

export const useProblems = create<Problems>(() => ({ all: [], byEntity: new Map() }));

const none: Diagnostic[] = [];

export function useProblemsOf(entity: Entity): Diagnostic[] {
  return useProblems(({ byEntity }) => byEntity.get(keyOf(entity)) ?? none);
}

/** Of a file's worst problem. */
export function useSeverityOf(path: string): Diagnostic["severity"] | undefined {
  return useProblems(({ all }) => all.find(({ file }) => file === path)?.severity);
}

/** The entries of the manifest that a problem lies in, or whose service it lies in. */
function entitiesOf({ file, start }: Diagnostic): Entity[] {
  const { manifest } = useProject.getState().project;
  // An export has no box of its own.
  const exported = (manifest?.exports ?? []).map(
    ({ instance: name, location }): Entry => ({ kind: "instance", name, location }),
  );
  return [...entriesOf(manifest), ...exported].filter(({ location, service }) => {
    if (service && file.startsWith(`services/${service}/`)) return true;
    const within = start.line >= location.start.line && start.line <= location.end.line;
    return file === location.file && within;
  });
}

function gather(): Diagnostic[] {
  const { project, layoutProblem, scenarios } = useProject.getState();
  const { compileProblems, flashProblems } = useRun.getState();
  const { unreadable } = sync.store.getState();
  // The checks never saw an unreadable file, and would call it missing.
  const checked = project.diagnostics.filter(({ file }) => !isUnreadable(file));
  const layout = layoutProblem ? [layoutProblem] : none;
  const built = [...compileProblems, ...flashProblems];
  return [
    unreadable,
    checked,
    built,
    typedProblemsBeyond(built),
    scenarios.problems,
    useBrokenInterfaces.getState().warnings,
    layout,
  ].flat();
}

export function followProblems(): void {
  let last: Diagnostic[] = [];
  const update = () => {
    const next = gather();
    if (next.length === last.length && next.every((each, index) => each === last[index])) return;
    last = next;
    const distinct = new Map(next.map((problem) => [formatDiagnostic(problem), problem]));
    const all = [...distinct.values()].sort((a, b) => a.severity.localeCompare(b.severity));
    const byEntity = new Map<string, Diagnostic[]>();
    for (const problem of all) {
      for (const key of entitiesOf(problem).map(keyOf)) {
        byEntity.set(key, [...(byEntity.get(key) ?? []), problem]);
      }
    }
    useProblems.setState({ all, byEntity });
  };
  useProject.subscribe(update);
  useRun.subscribe(update);
  useTypedProblems.subscribe(update);
  useBrokenInterfaces.subscribe(update);
  sync.store.subscribe(update);
  update();
}
