// Gives Renode our models of peripherals. They take it seconds to compile, so the result is kept.

import { createHash, randomUUID } from "node:crypto";
import { copyFile, mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDirectory } from "@ambience/toolchain";
import type { Renode } from "./renode.ts";

const loadCompiled = [
  "import System",
  "from Antmicro.Renode.Utilities import TypeManager",
  "path = System.IO.Path.GetFullPath('models.dll')",
  "System.Reflection.Assembly.LoadFrom(path)",
  "TypeManager.Instance.ScanFile(path)",
].join("; ");

/** `names` are of files in `models`. `version` tells this Renode from others. */
export async function loadModels(renode: Renode, version: string, names: string[]): Promise<void> {
  const source = await joined([...new Set(names)].sort());
  const hash = createHash("sha256").update(version).update(source).digest("hex");
  const kept = join(cacheDirectory(), "models", `${hash.slice(0, 32)}.dll`);
  const compiled = await readFile(kept).catch(() => undefined);
  if (compiled) {
    await writeFile(join(renode.folder, "models.dll"), compiled);
    await renode.run([`python "${loadCompiled}"`]);
    return;
  }
  await writeFile(join(renode.folder, "models.cs"), source);
  await renode.run(['include "models.cs"']);
  // Without it, the next start only compiles again.
  await keepCompiled(renode.folder, kept).catch(() => {});
}

/** As one file, in which `using` lines must come first. */
async function joined(names: string[]): Promise<string> {
  const read = (name: string) => readFile(new URL(`models/${name}`, import.meta.url), "utf8");
  const source = (await Promise.all(names.map(read))).join("\n");
  const usings = /^using .*;\n/gm;
  return [...new Set(source.match(usings))].join("") + source.replace(usings, "");
}

async function keepCompiled(folder: string, kept: string): Promise<void> {
  const found = (await readdir(folder, { recursive: true })).find((name) => name.endsWith(".dll"));
  if (!found) return;
  const scratch = `${kept}.${randomUUID()}`;
  await mkdir(dirname(kept), { recursive: true });
  await copyFile(join(folder, found), scratch);
  await rename(scratch, kept);
}
