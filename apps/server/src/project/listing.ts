import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { defaultDeployment } from "@ambience/manifest-model";
import { lstatIfPresent } from "./disk.ts";

/** The names of the folders in `directory` that hold a project. */
export async function projectsIn(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true }).catch(() => []);
  const names: string[] = [];
  for (const { name } of entries.filter((it) => it.isDirectory() && !it.name.startsWith("."))) {
    const manifest = await lstatIfPresent(join(directory, name, defaultDeployment)).catch(() => {});
    if (manifest) names.push(name);
  }
  return names.sort((a, b) => a.localeCompare(b));
}
