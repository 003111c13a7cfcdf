import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { recipeDirectory, shortHash } from "./setup.ts";

/** The entries of a recipe file that holds one a line, with `#` comments. */
export function readList(file: string): string[] {
  return readFileSync(join(recipeDirectory, file), "utf8")
    .split(/\r?\n/)
    .filter((line) => line !== "" && !line.startsWith("#"));
}

/** Changes with the pinned packages, and with any file that the runtime is built from. */
export function toolchainId(): string {
  const runtime = join(recipeDirectory, "runtime");
  const texts = readdirSync(runtime, { recursive: true, encoding: "utf8" })
    .sort()
    .filter((file) => statSync(join(runtime, file)).isFile())
    .flatMap((file) => [file, readFileSync(join(runtime, file), "utf8")]);
  return shortHash([...readList("packages.txt"), ...texts]);
}
