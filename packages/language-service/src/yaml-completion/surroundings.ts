// What a project has, as seen from a place in one of its YAML files.

import { findInterface, type Interface, type Procedure } from "@ambience/lidl-lang";
import {
  type DrawnDevice,
  defaultDeployment,
  deploymentsNamed,
  devicesOf,
  isManifestFile,
  library,
  libraryDefinitions,
  loadProject,
  type Manifest,
  type Project,
  type ProjectFiles,
  registriesOf,
  type ServiceDefinition,
  serviceOf,
} from "@ambience/manifest-model";
import { type Cursor, looseData } from "./cursor.ts";
import { namesAt, textAt } from "./loose-data.ts";
import { looseManifest } from "./loose-manifest.ts";

export interface Server {
  name: string;
  implements?: Interface;
}

/** The first that a scenario lists, in any of its spellings. */
function deploymentOf(files: ProjectFiles, scenario: unknown): string {
  const [first = ""] = namesAt(scenario, "deployments");
  const isManifest = (path: string) => isManifestFile(path) && files.has(path);
  return deploymentsNamed(first).find(isManifest) ?? defaultDeployment;
}

export class Surroundings {
  readonly files: ProjectFiles;
  readonly cursor: Cursor;
  readonly project: Pick<Project, "schema" | "services">;
  /** The manifest that is being edited, or that the scenario runs under. */
  readonly manifestData: unknown;
  readonly manifest: Manifest;
  readonly devices: DrawnDevice[];

  constructor(files: ProjectFiles, file: string, cursor: Cursor) {
    this.files = files;
    this.cursor = cursor;
    // No manifest is named, since planning would take most of the time.
    this.project = loadProject(files, { deployment: "" });
    this.manifestData = isManifestFile(file)
      ? cursor.data
      : looseData(files.get(deploymentOf(files, cursor.data)) ?? "");
    this.manifest = looseManifest(this.manifestData);
    this.devices = devicesOf(this.manifest);
  }

  /** Part of the cursor's path. At 1 is the name of the node or instance that it is in. */
  keyAt(depth: number): string {
    return String(this.cursor.path[depth] ?? "");
  }

  /** A field of the entry or the step that the cursor is in. */
  field(key: string): string {
    const depth = this.keyAt(0) === "steps" && this.keyAt(2) === "during" ? 3 : 2;
    return textAt(this.cursor.data, ...this.cursor.path.slice(0, depth), key);
  }

  get interfaces(): Interface[] {
    const shipped = libraryDefinitions.flatMap((each) => (each.forwards ? [] : each.implements));
    const all = [...this.project.schema.interfaces, ...shipped];
    return all.filter((each) => all.find(({ name }) => name === each.name) === each);
  }

  get servers(): Server[] {
    const instances = this.manifest.instances.map((instance) => ({
      name: instance.name,
      implements: serviceOf(this.manifest, this.project.services, instance)?.implements,
    }));
    const imports = namesAt(this.manifestData, "imports").map((name) => {
      const written = textAt(this.manifestData, "imports", name, "implements");
      const served =
        findInterface(this.project.schema, written) ?? findInterface(library.schema, written);
      return { name, implements: served };
    });
    return [...instances, ...imports, ...this.devices, ...registriesOf(this.manifest)];
  }

  serviceOf(instance: string): ServiceDefinition | undefined {
    const found = this.manifest.instances.find(({ name }) => name === instance);
    return found && serviceOf(this.manifest, this.project.services, found);
  }

  /** The instance that is being written, or that a claim is about. */
  get instance(): string {
    if (this.keyAt(0) === "steps") return this.field("placed");
    return this.keyAt(this.keyAt(0) === "fixed" ? 2 : 1);
  }

  /** What the slot needs that is being wired, or that a claim is about. */
  get needed(): Interface | undefined {
    const [client = "", slot] =
      this.keyAt(0) === "steps" ? this.field("wired").split(".") : [this.keyAt(1), this.keyAt(3)];
    return this.serviceOf(client)?.needs.find((need) => need.slot === slot)?.interface;
  }

  proceduresOf(server: string): Procedure[] {
    return this.servers.find(({ name }) => name === server)?.implements?.procedures ?? [];
  }

  /** The one that the step calls, or whose result an import simulates. */
  get procedure(): Procedure | undefined {
    const [server = "", name] =
      this.keyAt(0) === "steps"
        ? this.field("call").split(/\.(?=[^.]*$)/)
        : [this.keyAt(1), this.keyAt(3)];
    return this.proceduresOf(server).find((each) => each.name === name);
  }
}
