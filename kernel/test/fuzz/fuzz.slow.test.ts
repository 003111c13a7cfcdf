import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildFuzzer, fuzz, fuzzTargets } from "./fuzzer.ts";

const RUNS = 5000;
const folder = await mkdtemp(join(tmpdir(), "ambience-fuzz-"));

beforeAll(() => buildFuzzer(folder));
afterAll(() => rm(folder, { recursive: true }));

test.each(fuzzTargets)(`%s survives ${RUNS} fuzzed inputs`, (target) => {
  const flags = ["-seed=1", `-runs=${RUNS}`];
  expect(fuzz(folder, target, flags).report).toMatch(RegExp(`^#${RUNS}\\s+DONE`));
});
