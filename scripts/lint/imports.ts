// Keeps imports between workspaces pointing one way. Biome keeps Node.js out of the browser's code.

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { CheckFailed, root } from "../task.ts";

const models = ["basics", "lidl-lang", "caplets", "manifest-model"];
const inBrowser = [
  ...models,
  "language-service",
  "python-manifests",
  "flasher",
  "rollout",
  "studio-api",
  "wasm-node",
];
const packages = [...inBrowser, "toolchain", "image-builder", "live-cluster", "agent", "lessons"];

/** For each workspace, the `@ambience` packages that its `src` may import. */
const mayImport: Record<string, readonly string[]> = {
  "packages/basics": [],
  "packages/lidl-lang": [],
  "packages/flasher": [],
  "toolchain-container": [],
  "packages/caplets": ["lidl-lang"],
  "packages/manifest-model": ["basics", "lidl-lang", "caplets"],
  "packages/language-service": models,
  "packages/python-manifests": models,
  "packages/rollout": [...models, "wasm-node"],
  "packages/studio-api": [...models, "wasm-node", "rollout"],
  "packages/lessons": [...models, "studio-api"],
  "wasm-node": models,
  "packages/image-builder": [...models, "flasher", "toolchain"],
  "packages/live-cluster": [...models, "toolchain", "image-builder", "wasm-node"],
  "packages/agent": [...models, "wasm-node", "live-cluster", "rollout"],
  "apps/studio": inBrowser,
  "apps/server": packages,
  "apps/cli": [...packages, "server"],
};

function objection(file: string, workspace: string, specifier: string): string | undefined {
  if (specifier.startsWith(".")) {
    const target = posix.join(posix.dirname(file), specifier);
    if (target.startsWith(`${workspace}/`)) return undefined;
    return `${specifier} is outside ${workspace}: import a package by its name`;
  }
  const [scope, name = ""] = specifier.split("/");
  if (scope !== "@ambience" || mayImport[workspace]?.includes(name)) return undefined;
  return `${workspace} may not import @ambience/${name}`;
}

/** What is wrong with one file's imports. Tests, which are outside `src`, may import anything. */
export function importProblems(file: string, text: string): string[] {
  const workspace = /^(.+?)\/src\/.+\.tsx?$/.exec(file)?.[1];
  if (!workspace) return [];
  if (!mayImport[workspace]) return [`${file}:1: add ${workspace} to scripts/lint/imports.ts`];
  const imports = text.matchAll(/\b(?:from|import)\s*\(?\s*"([^"\n]+)"/g);
  return [...imports].flatMap(({ 1: specifier = "", index }) => {
    const problem = objection(file, workspace, specifier);
    return problem ? [`${file}:${text.slice(0, index).split("\n").length}: ${problem}`] : [];
  });
}

export function checkImports(files: readonly string[]): void {
  const problems = files.flatMap((file) =>
    importProblems(file, readFileSync(join(root, file), "utf8")),
  );
  if (problems.length > 0) throw new CheckFailed(problems.join("\n"));
}
