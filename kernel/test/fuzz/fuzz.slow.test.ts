import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { buildFuzzer, fuzz, fuzzTargets } from "./fuzzer.ts";

/** Emptied before a run rather than after, so that a failure can be replayed. */
const folder = fileURLToPath(new URL("../../../node_modules/.cache/fuzz-test", import.meta.url));

beforeAll(async () => {
  rmSync(folder, { recursive: true, force: true });
  await buildFuzzer(folder);
});

test.each(fuzzTargets)("%s survives its fuzzed inputs", (target) => {
  // A message is one step, where the others' inputs are hundreds.
  const runs = target === "messages" ? 500_000 : 5000;
  const { ok, report } = fuzz(folder, target, ["-seed=1", `-runs=${runs}`]);
  expect(ok, report).toBe(true);
  expect(report).toContain(`#${runs}\tDONE`);
});
