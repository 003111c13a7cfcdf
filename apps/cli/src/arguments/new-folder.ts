// A folder that the command is to fill.

import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode } from "@ambience/basics";
import type { NewFiles } from "@ambience/server/project";

/** Missing, or holding only hidden things such as `.git`. */
export async function isVacant(folder: string): Promise<boolean> {
  try {
    return (await readdir(folder)).every((name) => name.startsWith("."));
  } catch (error) {
    return errorCode(error) === "ENOENT";
  }
}

export async function requireVacant(folder: string): Promise<void> {
  if (await isVacant(folder)) return;
  throw new Error(`${folder} is already there and is not an empty folder. Nothing was written.`);
}

/** Fills a vacant folder. If that fails, it is left as it was. */
export async function fillFolder(folder: string, files: NewFiles): Promise<void> {
  const made: string[] = [];
  try {
    for (const [path, content] of files) {
      const file = join(folder, path);
      const outermost = await mkdir(dirname(file), { recursive: true });
      if (outermost !== undefined) made.push(outermost);
      await writeFile(file, content, { flag: "wx" });
      made.push(file);
    }
  } catch (error) {
    for (const path of made) await rm(path, { recursive: true, force: true });
    throw error;
  }
}
