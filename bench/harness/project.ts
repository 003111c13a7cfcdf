// Projects for benchmarks, built as `ambience build` builds them.

import { fileURLToPath } from "node:url";
import { type BuildRequest, ImageBuilder } from "@ambience/image-builder";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject, type ProjectFiles } from "@ambience/manifest-model";
import { ProjectFolder } from "@ambience/server/project";

/** `folder` is named from the repository's root. */
export async function readProject(folder: string): Promise<Map<string, string>> {
  const root = fileURLToPath(new URL(`../../${folder}`, import.meta.url));
  const { files } = await (await ProjectFolder.open(root)).read();
  return new Map(files.map(({ path, text }) => [path, text]));
}

/** Fails where the text is missing, so that a changed example cannot turn an edit into none. */
export function edited(files: ProjectFiles, path: string, from: string | RegExp, to: string) {
  const text = files.get(path) ?? "";
  const isThere = typeof from === "string" ? text.includes(from) : text.search(from) >= 0;
  if (!isThere) throw new Error(`${path} no longer has ${from}.`);
  return new Map(files).set(path, text.replace(from, to));
}

type BuildOptions = Omit<BuildRequest, "plan" | "files"> & {
  deployment?: string;
  builder?: ImageBuilder;
};

export async function buildProject(files: ProjectFiles, options: BuildOptions) {
  const { deployment, builder = await ImageBuilder.open(), ...request } = options;
  const { plan, diagnostics } = loadProject(files, { deployment });
  if (!plan) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
  const result = await builder.build({ plan, files, ...request });
  if (!result.ok) throw new Error(result.diagnostics.map(formatDiagnostic).join("\n"));
  const images = new Map(result.images.map(({ node, bytes }) => [node, bytes.image]));
  return { plan, images, built: result.images };
}
