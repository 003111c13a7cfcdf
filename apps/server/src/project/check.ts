import type { Diagnostic } from "@ambience/lidl-lang";
import {
  intendedPath,
  isManifestFile,
  loadVariant,
  type Plan,
  type ProjectFiles,
  type Variant,
} from "@ambience/manifest-model";
import type { ProjectFolder } from "./folder.ts";
import { withinPlanSize } from "./plan-size.ts";
import { withinPlanningTime } from "./planning-time.ts";

export interface CheckedProject {
  folder: ProjectFolder;
  deployment: string;
  files: ProjectFiles;
  diagnostics: Diagnostic[];
  /** Scenario files that are not text. They are no reason not to build. */
  unreadableScenarios: Diagnostic[];
  /** Other manifests that are misnamed, or not text. */
  unreadableManifests: Diagnostic[];
  /** Present exactly when `diagnostics` holds no error. */
  plan?: Plan;
}

export type PlannedProject = CheckedProject & { plan: Plan };

/** Reads the saved files and plans one deployment of them. */
export async function checkProject(
  folder: ProjectFolder,
  deployment: string,
  variant: Variant = { moves: [], devices: [] },
  tenant?: string,
): Promise<CheckedProject> {
  const contents = await folder.read();
  const files = new Map(contents.files.map(({ path, text }) => [path, text]));
  const unreadableScenarios = contents.unreadable.filter(({ file }) => /^tests(\/|$)/i.test(file));
  const missed = contents.unreadable.filter(
    ({ file }) => file === deployment || /^(\.$|(interfaces|pictures|services)(\/|$))/i.test(file),
  );
  const unreadableManifests = contents.unreadable.filter(
    ({ file }) => file !== deployment && isManifestFile(intendedPath(file) ?? file),
  );
  const load = () => withinPlanSize(tenant, loadVariant(files, deployment, variant));
  // Checking without a file would bury the cause under complaints about what it declares.
  const { diagnostics, plan } =
    missed.length > 0 ? { diagnostics: missed, plan: undefined } : withinPlanningTime(tenant, load);
  return { folder, deployment, files, diagnostics, unreadableScenarios, unreadableManifests, plan };
}
