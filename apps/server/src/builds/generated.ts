import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { GeneratedFile } from "@ambience/studio-api";
import { readTextFile } from "../project/disk.ts";

/** The C++ under a build's output folder, in path order. Links are not followed. */
export async function readGenerated(output: string, folder = ""): Promise<GeneratedFile[]> {
  const entries = await readdir(join(output, folder), { withFileTypes: true }).catch(() => []);
  const files: GeneratedFile[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = folder + entry.name;
    if (entry.isDirectory()) {
      files.push(...(await readGenerated(output, `${path}/`)));
    } else if (/\.[ch]pp$/.test(path)) {
      const file = await readTextFile(output, path);
      if (file && "stored" in file) files.push({ path, text: file.stored.text });
    }
  }
  return files;
}
