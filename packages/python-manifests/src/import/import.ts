import { type Diagnostic, type Location, topOf } from "@ambience/lidl-lang";
import { defaultDeployment, loadProject, loadSuite } from "@ambience/manifest-model";
import { limits } from "../limits.ts";
import type { Context } from "../original/context.ts";
import { isDevice } from "../original/devices.ts";
import { isBuiltIn } from "../original/dsl.ts";
import { loadFolder } from "../original/load.ts";
import type { Deployment, Implementation } from "../original/model.ts";
import { ArgumentReader } from "../original/reader.ts";
import { resolve } from "../original/resolve.ts";
import { Budget, Fault, OverLimit, Problems } from "../problems.ts";
import { mapIn, settingsName } from "../settings.ts";
import { Sources, type SourceTree } from "../sources.ts";
import { Draft } from "./draft.ts";
import { Extension } from "./extension.ts";
import { Interfaces } from "./interfaces.ts";
import { LidlSearch } from "./lidl-search.ts";
import { applySettings, settleGroups } from "./overlay.ts";
import { Services } from "./services.ts";
import { Translation } from "./translate.ts";

export interface Imported {
  /** A project that passes its check. Present exactly when there is no error. */
  files?: ReadonlyMap<string, string>;
  /** All are located in the original's files. */
  diagnostics: Diagnostic[];
}

interface Resolved {
  deployment: Deployment;
  extension: Extension;
  sources: Sources;
  search: LidlSearch;
  /** Of the first deploy, for a problem that has no better place. */
  top: Location;
}

/** Turns the deployment in `folder` into a project. `searchPaths` are for lidl imports. */
export function importManifests(
  tree: SourceTree,
  folder: string,
  searchPaths: string[] = [],
): Imported {
  const problems = new Problems();
  try {
    const resolved = readFolder(new Sources(tree), folder, searchPaths, problems);
    const draft = resolved && bestDraft(resolved);
    for (const problem of draft?.problems.list() ?? []) problems.add(problem);
    return { files: problems.failed ? undefined : draft?.files, diagnostics: problems.list() };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    problems.add(error.diagnostic);
    return { diagnostics: problems.list() };
  }
}

function readFolder(sources: Sources, folder: string, searchPaths: string[], problems: Problems) {
  const budget = new Budget();
  const loaded = loadFolder(sources, folder, problems, budget);
  if (!loaded || problems.failed) return undefined;
  const { declared, names, paths } = loaded;
  const read = new ArgumentReader(budget);
  const extension = new Extension(names.get(settingsName), read, sources, folder);
  const [first] = declared.deploys.values();
  const top = first?.at ?? topOf([...paths.keys()].at(-1) ?? folder);
  if (!first && !names.has(settingsName)) {
    const hint = "name the folder of one deployment: the one whose files call deploy()";
    throw new Fault(top, "nothing-deployed", "no file here deploys anything", hint);
  }
  const isExcerpt = [...declared.instances.values()].some(({ type }) => type === "instance");
  const context: Context = { ...loaded, read, problems, budget, isExcerpt };
  const deployment = resolve(context, new Set(mapIn(extension.settings, "imports")?.keys()));
  if (!deployment) return undefined;
  if (!loaded.hasSharedFiles) warnOfBuiltIns(deployment, problems);
  const modules = declared.modules.flatMap(
    (module) => read.ifPossible(() => read.textOf(module, "abs_path")) ?? [],
  );
  const search = new LidlSearch({ sources, folder, searchPaths, paths, modules, budget });
  return { deployment, extension, sources, search, top };
}

function warnOfBuiltIns({ instances }: Deployment, problems: Problems): void {
  const user = instances.find(({ implementation }) => isBuiltIn(implementation.serves.name));
  const message =
    "no .ambience folder was found above the deployment's, so the original's usual declarations stand in";
  if (user) problems.warning(user.name.at, "no-ambience-folder", message);
}

/** The services of unplaced instances come along too, unless something is wrong with them. */
function bestDraft(resolved: Resolved): Draft {
  const spare = resolved.deployment.unplaced.flatMap(({ implementation }) => implementation ?? []);
  const whole = draftOf(resolved, spare);
  return whole.problems.failed && spare.length > 0 ? draftOf(resolved, []) : whole;
}

function draftOf(resolved: Resolved, spare: Implementation[]): Draft {
  const { deployment, extension, sources, search, top } = resolved;
  const problems = new Problems();
  const draft = new Draft(problems);
  for (const [path, text] of extension.files) {
    draft.add(path, text, extension.fileOrigins.get(path));
  }

  const ownSettings = mapIn(extension.settings, "instances");
  const placed = deployment.instances
    .filter((each) => !isDevice(each) && !mapIn(ownSettings, each.name.value)?.has("service"))
    .map(({ implementation }) => implementation);
  const services = new Services(draft, [...placed, ...spare]);
  problems.attempt(() => new Interfaces(draft, sources, search).bring(services.interfaces()));
  if (problems.failed) return draft;
  services.write();

  const manifest = new Translation(deployment, services, extension.settings, problems).manifest();
  applySettings(manifest, extension, problems);
  settleGroups(manifest, problems, top);
  const text = manifest.text();
  draft.add(defaultDeployment, text, manifest.origins(text, top));
  refuseOversized(draft, top);
  check(draft);
  return draft;
}

function refuseOversized({ files }: Draft, at: Location): void {
  if (files.size > limits.files) {
    throw new OverLimit(at, `the project would have over ${limits.files} files`);
  }
  for (const [path, text] of files) {
    if (new TextEncoder().encode(text).length <= limits.writtenBytes) continue;
    throw new OverLimit(at, `the project's ${path} would be over ${limits.writtenBytes >> 20} MiB`);
  }
}

/** The hints that would send the user to a manifest which they do not have yet. */
const pythonHints = new Map([
  [
    "no-route",
    "a hop needs an importer and an exporter on one network, and a deploy() for its nodes",
  ],
]);

function check(draft: Draft): void {
  const { diagnostics, plan } = loadProject(draft.files);
  draft.report(
    diagnostics.map((each) => ({ ...each, hint: pythonHints.get(each.code) ?? each.hint })),
  );
  if (plan) {
    draft.report(
      loadSuite(draft.files, defaultDeployment, plan).flatMap((each) => each.diagnostics),
    );
  }
}
