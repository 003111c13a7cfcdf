// How the time to check and plan grows with a project.

import { formatDiagnostic } from "@ambience/lidl-lang";
import {
  defaultDeployment,
  loadProject,
  loadSuite,
  type ProjectFiles,
} from "@ambience/manifest-model";
import { inTurns, median, ratios } from "../harness/rounds.ts";
import type { Figure, Suite } from "../harness/suite.ts";
import { meshes } from "./meshes.ts";

const NODES = 1000;
const ROUNDS = 3;

/** What `ambience check` does, once it has read the files. */
function checkAndPlan(files: ProjectFiles): void {
  const { plan, diagnostics } = loadProject(files);
  const suite = plan ? loadSuite(files, defaultDeployment, plan) : [];
  const [problem] = [...diagnostics, ...suite.flatMap((each) => each.diagnostics)];
  if (problem) throw new Error(formatDiagnostic(problem));
}

/** Of processor time, which a busy machine changes far less than the clock's. */
function millisecondsFor(files: ProjectFiles, times: number): number {
  const before = process.cpuUsage();
  for (let time = 0; time < times; time++) checkAndPlan(files);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / times;
}

export const measure: Suite = async () => {
  const growths: Figure[] = [];
  const times: Figure[] = [];
  for (const [name, make] of Object.entries(meshes)) {
    const [small, large] = [make(NODES / 10), make(NODES)];
    const sides = {
      tenth: () => millisecondsFor(small, 10),
      whole: () => millisecondsFor(large, 1),
    };
    // On a cold engine, the small project would look slow.
    await inTurns(1, sides);
    const { tenth, whole } = await inTurns(ROUNDS, sides);
    growths.push({ label: `${name}: 1,000 nodes over 100`, values: ratios(whole, tenth) });
    times.push({ label: `${name}: 1,000 nodes`, unit: "ms", values: whole });
  }
  const { values } = growths.reduce((a, b) => (median(a.values) > median(b.values) ? a : b));
  const label = "Checking and planning 1,000 nodes over 100, for the worst mesh";
  return { figures: [{ key: "plan-1000-vs-100", label, values }, ...growths, ...times] };
};
