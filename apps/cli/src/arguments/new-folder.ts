// The folder that --out names.

import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isVacant } from "@ambience/server/project";

export async function requireVacant(folder: string): Promise<void> {
  if (await isVacant(folder)) return;
  throw new Error(`${folder} is already there and is not an empty folder. Nothing was written.`);
}

/** Fills a vacant folder. If that fails, it is left as it was. */
export async function fillFolder(
  folder: string,
  files: ReadonlyMap<string, string>,
): Promise<void> {
  const made: string[] = [];
  try {
    for (const [path, text] of files) {
      const file = join(folder, path);
      const outermost = await mkdir(dirname(file), { recursive: true });
      if (outermost !== undefined) made.push(outermost);
      await writeFile(file, text, { flag: "wx" });
      made.push(file);
    }
  } catch (error) {
    for (const path of made) await rm(path, { recursive: true, force: true });
    throw error;
  }
}
