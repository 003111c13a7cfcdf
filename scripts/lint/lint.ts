import { CheckFailed, run, stage } from "../task.ts";
import { clangFormat } from "./clang-format.ts";
import { clangTidy } from "./clang-tidy.ts";
import { listFiles } from "./files.ts";
import { checkImports } from "./imports.ts";

/** Runs every check on the files under `paths`, or on all, even after one has failed. */
export async function lint(paths: readonly string[]): Promise<void> {
  const files = listFiles(paths);
  const checks = {
    Biome: () => run("biome", "check", "--error-on-warnings", "--no-errors-on-unmatched", ...paths),
    Types: () => run("tsc"),
    "Import direction": async () => checkImports(files),
    "clang-format": () => clangFormat(files, "--dry-run", "--Werror"),
    "clang-tidy": () => clangTidy(files),
  };
  const failed: string[] = [];
  for (const [name, check] of Object.entries(checks)) {
    await stage(name, check).catch((error) => {
      if (!(error instanceof CheckFailed)) throw error;
      console.error(error.message);
      failed.push(name);
    });
  }
  if (failed.length > 0) {
    throw new CheckFailed(`\nFailed: ${failed.join(", ")}. \`npm run format\` fixes the layout.`);
  }
}
