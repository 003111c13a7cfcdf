import { fileURLToPath } from "node:url";
import { bytesByNode, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject, type ProjectFiles } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import type { SimulationOptions } from "@ambience/wasm-node";
import { type Deployment, manifestOf } from "./deployment.ts";

export type Built = Pick<SimulationOptions, "plan" | "images">;

/** Builds the project beside this file, under any deployment. */
export class Workbench {
  readonly #builder: ImageBuilder;
  readonly #sources: ProjectFiles;

  static async open(): Promise<Workbench> {
    const project = await ProjectFolder.open(fileURLToPath(new URL("project", import.meta.url)));
    const sources = new Map((await project.read()).files.map(({ path, text }) => [path, text]));
    return new Workbench(await ImageBuilder.open(), sources);
  }

  private constructor(builder: ImageBuilder, sources: ProjectFiles) {
    this.#builder = builder;
    this.#sources = sources;
  }

  canPlan(deployment: Deployment): boolean {
    return loadProject(this.#filesWith(deployment)).plan !== undefined;
  }

  #filesWith(deployment: Deployment): ProjectFiles {
    return new Map([...this.#sources, ["deployment.yaml", manifestOf(deployment)]]);
  }

  async build(deployment: Deployment, replaceable = false): Promise<Built> {
    const files = this.#filesWith(deployment);
    const { plan, diagnostics } = loadProject(files);
    if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
    const built = await this.#builder.build({ plan, files, sim: true, replaceable });
    if (!built.ok) throw new Error(built.diagnostics.map(formatDiagnostic).join("\n"));
    return { plan, images: bytesByNode(built.images) };
  }
}
