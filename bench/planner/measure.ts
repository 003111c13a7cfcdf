// How the time to check and plan grows with a project.
// docs/performance.md has the method and the figures.

import { formatDiagnostic } from "@ambience/lidl-lang";
import {
  defaultDeployment,
  loadProject,
  loadSuite,
  type ProjectFiles,
} from "@ambience/manifest-model";
import { meshes } from "./meshes.ts";

const NODES = 1000;
const ROUNDS = 5;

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

/** By mesh. The first round only warms the engine up: cold, the small project would look slow. */
export function measureScaling(): [mesh: string, rounds: { tenth: number; whole: number }[]][] {
  return Object.entries(meshes).map(([name, make]) => {
    const [tenth, whole] = [make(NODES / 10), make(NODES)];
    const rounds = Array.from({ length: ROUNDS + 1 }, () => ({
      tenth: millisecondsFor(tenth, 10),
      whole: millisecondsFor(whole, 1),
    }));
    return [name, rounds.slice(1)];
  });
}
