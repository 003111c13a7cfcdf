// All that is known of one state of some files. Each part is worked out when first needed.

import { checkLidl, type Diagnostic, type Position } from "@ambience/lidl-lang";
import { type Occurrence, Symbols, touches } from "@ambience/lidl-lang/editor";
import {
  defaultDeployment,
  deploymentsNamed,
  isInterfaceFile,
  isServiceFile,
  loadProject,
  loadSuite,
  manifestFiles,
  type ProjectFiles,
  scenarioFiles,
} from "@ambience/manifest-model";
import { isYaml } from "./documents.ts";
import { once } from "./once.ts";
import { Deployment } from "./yaml-names/deployment.ts";
import { findInManifest, findInScenario, findInService } from "./yaml-names/files.ts";
import { child, Finder, itemsOf, textOf } from "./yaml-names/finder.ts";

export interface Setting {
  /** For lidl files that are no project's: where imports are sought, and what could be imported. */
  loose?: { searchPaths: string[]; importable: () => string[] };
  /** Of files that are missing from the map because they are not text. */
  unreadable?: Diagnostic[];
}

export class Analysis {
  readonly files: ProjectFiles;
  readonly setting: Setting;

  constructor(files: ProjectFiles, setting: Setting) {
    this.files = files;
    this.setting = setting;
  }

  isLidl(path: string): boolean {
    return this.files.has(path) && (!!this.setting.loose || isInterfaceFile(path));
  }

  readonly symbols = once(() => {
    const sources = new Map([...this.files].filter(([path]) => this.isLidl(path)));
    return new Symbols(sources, this.setting.loose?.searchPaths ?? ["interfaces"]);
  });

  readonly importable = () => this.setting.loose?.importable() ?? this.symbols().files.keys();

  /** By manifest, the default one first. */
  readonly projects = once(() => {
    const others = manifestFiles(this.files).filter((file) => file !== defaultDeployment);
    const hasDefault = this.files.has(defaultDeployment) || others.length === 0;
    const manifests = this.setting.loose
      ? []
      : [...(hasDefault ? [defaultDeployment] : []), ...others];
    return new Map(manifests.map((file) => [file, loadProject(this.files, { deployment: file })]));
  });

  /** The interfaces and the services alone, since planning would take most of the time. */
  readonly unplaced = once(() => loadProject(this.files, { deployment: "" }));

  /** Only a YAML file's problems need a plan. */
  diagnosticsIn(path: string): Diagnostic[] {
    const isPlanless = !this.setting.loose && !isYaml(path);
    const all = isPlanless ? this.unplaced().diagnostics : this.diagnostics();
    return all.filter(({ file }) => file === path);
  }

  /** What `ambience check` says under each deployment, with no problem twice. */
  readonly diagnostics = once((): Diagnostic[] => {
    const { loose, unreadable = [] } = this.setting;
    const found = new Map<string, Diagnostic>();
    const add = (problems: Diagnostic[], suffix = "") => {
      for (const problem of problems) {
        const key = JSON.stringify([problem.file, problem.start, problem.message]);
        if (!found.has(key)) found.set(key, { ...problem, message: problem.message + suffix });
      }
    };
    if (loose) add(checkLidl(this.files, loose).diagnostics);
    for (const [manifest, { diagnostics, plan }] of this.projects()) {
      add(diagnostics.filter(({ file }) => this.files.has(file)));
      const suite = plan ? loadSuite(this.files, manifest, plan) : [];
      const suffix = manifest === defaultDeployment ? "" : ` (with ${manifest})`;
      for (const scenario of suite) add(scenario.diagnostics, suffix);
    }
    // Without a plan, a scenario can still be told to be bad YAML.
    if (!loose && [...this.projects().values()].some(({ plan }) => !plan)) {
      for (const file of scenarioFiles(this.files)) add(this.#finder(file).reader.diagnostics);
    }
    return [...unreadable, ...found.values()];
  });

  /** One for each YAML file, holding the names of lidl's that are in it. */
  readonly finders = once((): Finder[] => {
    const [first] = this.projects().values();
    if (!first) return [];
    const symbols = this.symbols();
    const services = [...this.files.keys()].filter(isServiceFile).map((file) => this.#finder(file));
    for (const finder of services) findInService(finder, symbols, first.schema);
    const scenarios = scenarioFiles(this.files).map((file) => this.#finder(file));
    const manifests = [...this.projects()].flatMap(([file, project]) => {
      if (!project.manifest) return [];
      const deployment = new Deployment(symbols, project, project.manifest);
      const finder = this.#finder(file);
      findInManifest(finder, symbols, deployment);
      for (const scenario of scenarios) {
        if (runsUnder(scenario, file)) findInScenario(scenario, deployment);
      }
      return [finder];
    });
    return [...services, ...manifests, ...scenarios];
  });

  /** One place may be there twice, and with two meanings. */
  readonly occurrences = once((): Occurrence[] => [
    ...this.symbols().occurrences,
    ...this.finders().flatMap(({ found }) => found),
  ]);

  occurrencesAt(file: string, position: Position): Occurrence[] {
    const all = this.isLidl(file) ? this.symbols().occurrences : this.occurrences();
    return all.filter(({ at }) => at.file === file && touches(at, position));
  }

  #finder(file: string): Finder {
    return new Finder(file, this.files.get(file) ?? "");
  }
}

function runsUnder(scenario: Finder, manifest: string): boolean {
  const listed = child(scenario.root, "deployments");
  return (
    !listed || itemsOf(listed).some((name) => deploymentsNamed(textOf(name)).includes(manifest))
  );
}
