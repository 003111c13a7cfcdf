import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clangTidy } from "../lint/clang-tidy.ts";
import { targetOf } from "../lint/cpp-targets.ts";
import { importProblems } from "../lint/imports.ts";

test.each([
  ["packages/lidl-lang", 'import { a } from "@ambience/manifest-model";', "may not import"],
  ["apps/studio", 'export type { A } from "@ambience/server/project";', "may not import"],
  ["wasm-node", 'await import("@ambience/toolchain");', "may not import"],
  ["apps/server", 'import "../../cli/src/main.ts";', "is outside apps/server"],
])("refuses in %s: %s", (workspace, line, reason) => {
  expect(importProblems(`${workspace}/src/a.ts`, `// A comment\n${line}`)).toEqual([
    expect.stringMatching(`^${workspace}/src/a.ts:2: .*${reason}`),
  ]);
});

test("accepts imports that point the right way, and any in a test", () => {
  const text = 'import "@ambience/lidl-lang";\nimport "../b.ts";\nimport "zod";';
  expect(importProblems("packages/manifest-model/src/yaml/a.ts", text)).toEqual([]);
  expect(importProblems("packages/flasher/test/a.test.ts", text)).toEqual([]);
});

test("a new workspace must be given its place", () => {
  expect(importProblems("packages/new/src/a.ts", "")).toHaveLength(1);
});

test("each folder of C++ is checked for its own target", () => {
  const folders = ["kernel/ports/wasm", "kernel/cpu/cortex_m", "kernel/chips/nrf52", "kernel/test"];
  const targets = folders.map((folder) => targetOf(`${folder}/a.cpp`));
  expect(targets).toEqual(["wasm32", "cortex-m4", "cortex-m4", "native"]);
});

test("clang-tidy finds a header's new fault, whether or not a source includes it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tidy me-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [source, header] = [join(folder, "a.cpp"), join(folder, "a.hpp")];
  writeFileSync(source, '#include "a.hpp"\n');
  writeFileSync(header, "inline int* none() { return nullptr; }\n");
  await clangTidy([source, header]);

  writeFileSync(header, "inline int* none() { return 0; }\n");
  await expect(clangTidy([source])).rejects.toThrow(/a\.hpp:1:.*modernize-use-nullptr/);
  await expect(clangTidy([header])).rejects.toThrow(/a\.hpp:1:.*modernize-use-nullptr/);
});
