import {
  loadProject,
  type Plan,
  type ProjectFiles,
  type ServiceDefinition,
  sourcesIn,
} from "@ambience/manifest-model";
import type { ServiceSources } from "../compile/compiler-output.ts";
import { type KernelSources, sharedSources } from "../compile/kernel-sources.ts";
import { groupSource } from "../generate/group-source.ts";
import { nodeSource } from "../generate/node-source.ts";
import { serviceHeader } from "../generate/service-header.ts";
import { groupsOf } from "../images/node-parts.ts";

export interface Unit extends ServiceSources {
  /** Holds its `service.hpp`. */
  generatedFolder: string;
}

const generatedFolderOf = ({ name }: ServiceDefinition) => `generated/services/${name}`;
const isServiceCode = (path: string) => /^services\/.*(?<!\.yaml|\.md)$/.test(path);

/** A node's own is that of its real image. */
function placementSources(plan: Plan): [string, string][] {
  return plan.nodes.flatMap((node): [string, string][] => [
    [`generated/nodes/${node.name}.cpp`, nodeSource(plan, node, node.platform.port.cpu)],
    ...groupsOf(plan, node).map((group): [string, string] => [
      `generated/groups/${group.name}.cpp`,
      groupSource(plan, group),
    ]),
  ]);
}

/**
 * All the C++ of a project, without a compiler: under `services`, `generated`, `kernel` and
 * `library`. While a file is broken, what was last generated from it stands.
 */
export class SourceTree {
  readonly #shipped: ReadonlyMap<string, string>;
  #files: ReadonlyMap<string, string> = new Map();
  #generated: ReadonlyMap<string, string> = new Map();
  #services: ServiceDefinition[] = [];
  #plan: Plan | undefined;
  /** What `#generated` was made from. */
  #description = "";

  constructor(kernel: KernelSources) {
    const shared = sharedSources(kernel);
    this.#shipped = new Map(
      Object.entries(kernel).map(([path, text]) => [
        path in shared ? `kernel/${path}` : path,
        text,
      ]),
    );
  }

  get files(): ReadonlyMap<string, string> {
    return this.#files;
  }

  update(project: ProjectFiles, deployment: string): void {
    const description = JSON.stringify([
      deployment,
      ...[...project].map(([path, text]) => (isServiceCode(path) ? path : [path, text])),
    ]);
    if (description !== this.#description) this.#generate(project, deployment);
    this.#description = description;
    const own = [...project].filter(([path]) => isServiceCode(path));
    this.#files = new Map([...this.#shipped, ...this.#generated, ...own]);
  }

  /** What there is to read: the generated files, the library's services in use, and the API. */
  references(): string[] {
    const folders = ["generated", "kernel/ambience", ...this.#services.map(({ folder }) => folder)];
    return [...this.#generated.keys(), ...this.#shipped.keys()].filter((path) =>
      folders.some((folder) => path.startsWith(`${folder}/`)),
    );
  }

  /** The service that a file is compiled for. A header outside any goes to the first to include it. */
  unitOf(path: string): Unit | undefined {
    const unit = (definition: ServiceDefinition): Unit => ({
      definition,
      sources: sourcesIn(definition.folder, this.#files).sources,
      generatedFolder: generatedFolderOf(definition),
    });
    const owner = this.#services.find((each) =>
      [each.folder, generatedFolderOf(each)].some((folder) => path.startsWith(`${folder}/`)),
    );
    if (owner) return unit(owner);
    if (!/^(services|library)\//.test(path)) return undefined;
    const includer = this.#services.find((each) => unit(each).sources.has(path));
    return includer && unit(includer);
  }

  #generate(project: ProjectFiles, deployment: string): void {
    const { services, plan = this.#plan } = loadProject(project, { deployment });
    const candidates = [
      ...this.#services.filter(({ folder }) => project.has(`${folder}/service.yaml`)),
      ...(plan?.services.filter(({ folder }) => folder.startsWith("library/")) ?? []),
      ...services,
    ];
    this.#services = [...new Map(candidates.map((each) => [each.name, each])).values()];
    this.#plan = plan;
    this.#generated = new Map([
      ...this.#services.map((each): [string, string] => [
        `${generatedFolderOf(each)}/service.hpp`,
        serviceHeader(each),
      ]),
      ...(plan ? placementSources(plan) : []),
    ]);
  }
}
