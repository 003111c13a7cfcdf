import { cp, mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { emptyManifest } from "@ambience/manifest-model";
import { defaultDeployment } from "@ambience/server/project";

export type Template = "greenhouse" | "empty";

const examples = fileURLToPath(new URL("../../../examples", import.meta.url));

/** Missing, or holding only hidden things such as `.git`. */
export async function isVacant(directory: string): Promise<boolean> {
  try {
    return (await readdir(directory)).every((name) => name.startsWith("."));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}

export async function writeTemplate(directory: string, template: Template): Promise<void> {
  await mkdir(directory, { recursive: true });
  if (template === "empty") {
    await writeFile(join(directory, defaultDeployment), emptyManifest, { flag: "wx" });
    return;
  }
  const source = join(examples, template);
  for (const name of await readdir(source)) {
    if (name.startsWith(".")) continue;
    await cp(join(source, name), join(directory, name), { recursive: true, force: false });
  }
}
