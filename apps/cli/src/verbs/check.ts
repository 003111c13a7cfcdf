import { counted } from "@ambience/basics";
import { loadLidlFile } from "../arguments/lidl-file.ts";
import { statOf } from "../arguments/paths.ts";
import { type ProjectOptions, planProject, report } from "../arguments/project.ts";
import { loadScenarios } from "../scenarios/load.ts";

interface CheckOptions extends ProjectOptions {
  include?: string[];
}

export async function check(target: string | undefined, options: CheckOptions): Promise<void> {
  if (target?.toLowerCase().endsWith(".lidl") && !statOf(target)?.isDirectory()) {
    const { files } = loadLidlFile(target, options.include);
    return console.log(`ok: ${counted(files.size, "file")}`);
  }
  if (options.include) console.error("warning: -I is ignored: a project imports from interfaces/");
  const project = await planProject(target, options);
  report(project.unreadableManifests.map((each) => ({ ...each, severity: "warning" })));
  const { scenarios, diagnostics } = loadScenarios(project);
  report(diagnostics);
  const { nodes, instances } = project.plan;
  const counts = [
    counted(nodes.length, "node"),
    counted(instances.length, "instance"),
    counted(scenarios.length, "scenario"),
  ];
  console.log(`ok: ${counts.join(", ")}`);
}
