import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serviceHeader } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { libraryDefinitions, loadProject } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";
import { shortHash } from "@ambience/toolchain";
import { CheckFailed, root } from "../task.ts";

async function filesOf(project: string) {
  const { files } = await (await ProjectFolder.open(join(root, project))).read();
  return files.map(({ path, text }) => [path, text] as const);
}

/** Some projects hold only what differs from another. */
function baseOf(project: string): string {
  if (project === "bench/resolver/project") return "examples/resolver";
  return project.replace(/\/solution$/, "/starter");
}

async function findService(project: string, folder: string) {
  const shipped = libraryDefinitions.find((each) => each.folder === folder);
  if (shipped) return shipped;
  const files = new Map([...(await filesOf(baseOf(project))), ...(await filesOf(project))]);
  const { services, diagnostics } = loadProject(files);
  const service = services.find((each) => each.folder === folder);
  if (!service) {
    const reasons = diagnostics.map((each) => `  ${formatDiagnostic(each)}\n`).join("");
    throw new CheckFailed(`${project}/${folder}: error: this is not a valid service\n${reasons}`);
  }
  return service;
}

/** Generates the `service.hpp` of a service, and returns the folder that holds it. */
export async function writeServiceHeader(project: string, folder: string): Promise<string> {
  const header = serviceHeader(await findService(project, folder));
  const directory = join(root, "node_modules", ".cache", "service-headers", shortHash([header]));
  const file = join(directory, "service.hpp");
  mkdirSync(directory, { recursive: true });
  // Not rewritten, since the check of another of the service's files may be reading it.
  if (!existsSync(file)) writeFileSync(file, header);
  return directory;
}
