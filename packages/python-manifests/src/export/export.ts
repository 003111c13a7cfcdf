import type { Diagnostic } from "@ambience/lidl-lang";
import {
  defaultDeployment,
  isInterfaceFile,
  isServiceFile,
  loadProject,
  type ProjectFiles,
} from "@ambience/manifest-model";
import { findEntry, Reader } from "@ambience/manifest-model/yaml";
import { settingsFormat, settingsName } from "../settings.ts";
import { Declarations } from "./declarations.ts";
import { exportedGroups } from "./group-names.ts";
import { dataOf, leftovers } from "./leftovers.ts";
import { Lines, type Python, pythonText } from "./python-text.ts";

export const exportedManifest = "deployment.py";

export interface ExportOptions {
  deployment?: string;
  /** Gives only the Python file, which then holds the lidl files and each service.yaml. */
  alone?: boolean;
}

export interface Exported {
  /** Present exactly when the project has no error. */
  files?: ReadonlyMap<string, string>;
  diagnostics: Diagnostic[];
}

const isNeededToPlan = (path: string) => isInterfaceFile(path) || isServiceFile(path);

/** A scenario that names manifests would name ones that an import does not have. */
function comesAlong([path, text]: [string, string]): boolean {
  if (!path.startsWith("tests/")) {
    return /^(interfaces|services|pictures)\/|^README\.md$/.test(path);
  }
  const root = new Reader(path, text).root?.value;
  const steps = findEntry(root, "steps")?.value;
  const rollsOut = steps?.kind === "list" && steps.items.some((step) => findEntry(step, "rollout"));
  return !rollsOut && !findEntry(root, "deployments");
}

/** Writes one of a project's manifests in the DSL. Importing the result gives the same plan. */
export function exportManifests(project: ProjectFiles, options: ExportOptions = {}): Exported {
  const { deployment = defaultDeployment, alone = false } = options;
  const { plan, schema, diagnostics } = loadProject(project, { deployment });
  const root = new Reader(deployment, project.get(deployment) ?? "").root;
  const manifest = root && dataOf(root.value);
  if (!plan || !(manifest instanceof Map)) return { diagnostics };

  const groups = exportedGroups(plan);
  const carried = [...project]
    .filter((file) => (alone ? isNeededToPlan(file[0]) : comesAlong(file)))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const settings = new Map<string, Python>([
    ["format", settingsFormat],
    ...leftovers(manifest, plan, [...groups.values()].flat()),
    ["files", new Map(carried.map(([path, text]) => [path, alone ? new Lines(text) : null]))],
  ]);
  const parts = new Declarations(plan, schema).parts(groups);
  parts.push([
    "What the DSL cannot say. The original ignores it, and `ambience import` reads it.",
    [pythonText(settings, `${settingsName} = `)],
  ]);
  const text = parts
    .filter(([, statements]) => statements.length > 0)
    .map(([heading, statements]) => `# ${heading}\n${statements.join("\n")}\n`)
    .join("\n");
  return { files: new Map([[exportedManifest, text], ...(alone ? [] : carried)]), diagnostics };
}
