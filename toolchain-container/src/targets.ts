import { posix } from "node:path";
import { readList, toolchainId } from "./recipe.ts";

export const targets = ["wasm32", "cortex-m4", "x86-64"] as const;
export type Target = (typeof targets)[number];

/** Named after the recipe, so that two checkouts do not rebuild each other's. */
export const sysrootsFolder = `sysroots-${toolchainId()}`;

/** Read once, as a build asks for each of its jobs. */
const recipeFlags = new Map<Target, string[]>();

/** What clang needs to compile C or C++ for a target. `prefix` is as the compiler sees it. */
export function targetFlags(target: Target, prefix: string): string[] {
  const include = posix.join(prefix, sysrootsFolder, target, "include");
  const flags =
    recipeFlags.get(target) ??
    [target, "common"].flatMap((name) => readList(`runtime/${name}.flags`));
  recipeFlags.set(target, flags);
  return [...flags, "-isystem", `${include}/c++`, "-isystem", `${include}/c`];
}

/** The one archive to link: compiler builtins, the C library and the C++ library. */
export function runtimeLibrary(target: Target, prefix: string): string {
  return posix.join(prefix, sysrootsFolder, target, "lib", "libruntime.a");
}

/** The folders of every header that the toolchain gives a target, by a short name for each. */
export function headerFolders(target: Target, prefix: string): Record<string, string> {
  const include = posix.join(prefix, sysrootsFolder, target, "include");
  const version = /^clang=(\d+)/m.exec(readList("packages.txt").join("\n"))?.[1];
  return {
    "c++": `${include}/c++`,
    c: `${include}/c`,
    clang: `${prefix}/lib/clang/${version}/include`,
  };
}
