import { CheckFailed, run, stage } from "../task.ts";
import { clangFormat } from "./clang-format.ts";
import { clangTidy } from "./clang-tidy.ts";
import { listFiles } from "./files.ts";
import { checkImports } from "./imports.ts";
import { checkLinks } from "./links.ts";

type Checks = Record<string, (paths: readonly string[]) => Promise<void>>;

export const quickChecks: Checks = {
  Biome: (paths) =>
    run("biome", "check", "--error-on-warnings", "--no-errors-on-unmatched", ...paths),
  Types: () => run("tsc"),
  "Import direction": async (paths) => checkImports(listFiles(paths)),
  // What is unused can be told only of the whole tree.
  "Unused code": async (paths) => (paths.length > 0 ? undefined : run("knip", "--no-progress")),
  Links: async (paths) => checkLinks(listFiles(paths)),
  "clang-format": (paths) => clangFormat(listFiles(paths), "--dry-run", "--Werror"),
};

/** Minutes, from an empty cache. */
export const slowChecks: Checks = { "clang-tidy": (paths) => clangTidy(listFiles(paths)) };

/** Runs each check on the files under `paths`, or on all, even after one has failed. */
export async function lint(checks: Checks, paths: readonly string[] = []): Promise<void> {
  const failed: string[] = [];
  for (const [name, check] of Object.entries(checks)) {
    await stage(name, () => check(paths)).catch((error) => {
      if (!(error instanceof CheckFailed)) throw error;
      console.error(error.message);
      failed.push(name);
    });
  }
  if (failed.length > 0) {
    throw new CheckFailed(`\nFailed: ${failed.join(", ")}. \`npm run format\` fixes the layout.`);
  }
}
