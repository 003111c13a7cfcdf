import { readFileSync } from "node:fs";

/**
 * Whether a test file must load modules afresh, and leave none for the next. The page keeps its
 * state in modules, and others remember what they found in the environment.
 */
export function needsOwnModules(testFile: string): boolean {
  return testFile.includes("/apps/studio/") || readFileSync(testFile, "utf8").includes("stubEnv");
}
