import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { isProjectFile, loadProject, type ProjectFiles } from "@ambience/manifest-model";

export function filesOf(folder: URL): Map<string, string> {
  const root = fileURLToPath(folder);
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(isProjectFile);
  return new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}

export async function buildForSimulator(
  builder: ImageBuilder,
  files: ProjectFiles,
  outputDirectory?: string,
) {
  const { plan, diagnostics } = loadProject(files);
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  const built = await builder.build({ plan, files, outputDirectory, sim: true });
  if (!built.ok) throw new Error(built.diagnostics.map(formatDiagnostic).join("\n"));
  return { plan, images: new Map(built.images.map(({ node, bytes }) => [node, bytes.image])) };
}
