import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { errorCode } from "@ambience/basics";
import { defaultDeployment, emptyManifest } from "@ambience/manifest-model";
import { projectsIn } from "./listing.ts";

export const examplesDirectory = fileURLToPath(new URL("../../../../examples", import.meta.url));

/** Missing, or holding only hidden things such as `.git`. */
export async function isVacant(directory: string): Promise<boolean> {
  try {
    return (await readdir(directory)).every((name) => name.startsWith("."));
  } catch (error) {
    return errorCode(error) === "ENOENT";
  }
}

/** "empty", and each example that is a project. */
export async function templateNames(): Promise<string[]> {
  return ["empty", ...(await projectsIn(examplesDirectory))];
}

/** `template` is one of `templateNames`. */
export async function writeTemplate(directory: string, template: string): Promise<void> {
  await mkdir(directory, { recursive: true });
  if (template === "empty") {
    await writeFile(join(directory, defaultDeployment), emptyManifest, { flag: "wx" });
    return;
  }
  await copyContents(join(examplesDirectory, template), directory);
}

/** Not `cp`, which would pass on the modes of a read-only installation. */
async function copyContents(source: string, target: string): Promise<void> {
  await mkdir(target, { recursive: true });
  for (const entry of await readdir(source, { withFileTypes: true })) {
    if (entry.name.startsWith(".")) continue;
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isDirectory()) await copyContents(from, to);
    else await writeFile(to, await readFile(from), { flag: "wx" });
  }
}
