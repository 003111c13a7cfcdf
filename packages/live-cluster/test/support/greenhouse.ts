import { cp, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const greenhouse = fileURLToPath(
  new URL("../../../../examples/greenhouse", import.meta.url),
);

/** Goes when the test does. Its name has what breaks careless quoting. */
export async function scratchFolder(): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "ambience serre d'été ")));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function copyGreenhouse(): Promise<string> {
  const project = join(await scratchFolder(), "my greenhouse");
  await cp(greenhouse, project, { recursive: true, filter: (path) => !path.endsWith(".ambience") });
  return project;
}

export async function edit(project: string, path: string, from: string, to: string): Promise<void> {
  const text = await readFile(join(project, path), "utf8");
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`);
  await writeFile(join(project, path), text.replace(from, to));
}

/** The same services and links, with no need of an emulator. */
export async function copyGreenhouseWithoutBoard(): Promise<string> {
  const project = await copyGreenhouse();
  await edit(project, "deployment.yaml", "microbit-v2", "nodejs");
  return project;
}
