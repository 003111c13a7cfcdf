import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildsDirectory, Cache } from "../cache.ts";

export const BUNDLE_FILE = "program.mjs";

/** For packages in CommonJS, which require Node.js's own modules. */
const banner = `const require = process.getBuiltinModule("module").createRequire(import.meta.url);`;

const texts = new Map<string, Promise<string>>();

/** The program with all that it imports. In the npm package it is that already, as a `.mjs` file. */
export async function bundleProgram(program: string): Promise<string> {
  if (program.endsWith(".mjs")) return readFile(program, "utf8");
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    // Paths in the bundle are relative to this, and so say nothing of the machine.
    absWorkingDir: dirname(program),
    entryPoints: [program],
    banner: { js: banner },
    ...{ bundle: true, write: false, logLevel: "silent" },
    ...{ format: "esm", platform: "node", target: "node20", conditions: [] },
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** A folder of the cache whose `BUNDLE_FILE` is the program with all that it imports. */
export async function bundledFolder(programUrl: URL | string): Promise<string> {
  const program = fileURLToPath(programUrl);
  const bundling = texts.get(program) ?? bundleProgram(program);
  texts.set(program, bundling);
  const text = await bundling.catch((error) => {
    texts.delete(program);
    throw error;
  });
  const cache = new Cache(buildsDirectory());
  const folder = cache.folderFor(["program", text]);
  if (!(await cache.has(folder))) {
    await cache.add(folder, (scratch) => writeFile(join(scratch, BUNDLE_FILE), text));
  }
  return folder;
}
