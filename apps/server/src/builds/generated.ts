import { readdir } from "node:fs/promises";
import type { GeneratedFile } from "@ambience/studio-api";
import { readTextFile } from "../project/disk.ts";

/** The C++ in a build's output folder, in name order. */
export async function readGenerated(output: string): Promise<GeneratedFile[]> {
  const names = await readdir(output).catch(() => []);
  const files: GeneratedFile[] = [];
  for (const path of names.filter((name) => /\.[ch]pp$/.test(name)).sort()) {
    const file = await readTextFile(output, path);
    if (file && "stored" in file) files.push({ path, text: file.stored.text });
  }
  return files;
}
