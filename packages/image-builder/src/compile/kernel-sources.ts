import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** By path under kernel/, in name order. */
export type KernelSources = Record<string, string>;

/**
 * What every job may read, and so what is in every job's key. The folders of the library are left
 * out: each of its services is compiled from its own files, as a project's is.
 */
export function sharedSources(sources: KernelSources): KernelSources {
  return Object.fromEntries(
    Object.entries(sources).filter(([path]) => !/^library\/.*\//.test(path)),
  );
}

/** Every command that builds waits for this, and small files are read sooner without the thread pool. */
export function readKernelSources(): KernelSources {
  const root = fileURLToPath(new URL("../../../../kernel", import.meta.url));
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => /\.(cpp|hpp|ld)$/.test(path) && !/(^|\/)test\//.test(path))
    .sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}
