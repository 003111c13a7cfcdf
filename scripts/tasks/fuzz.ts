// Fuzzes the kernel's parsers. docs/internals/testing.md has the options.

import { join } from "node:path";
import { ensureToolchain } from "@ambience/toolchain";
import { buildFuzzer, fuzz, fuzzTargets } from "../../kernel/test/fuzz/fuzzer.ts";
import { readOptions } from "../options.ts";
import { CheckFailed, root, stage, withProgress } from "../task.ts";

const { numbers, chosen } = readOptions(["seconds"], fuzzTargets);
const { seconds = 60 } = numbers;
/** The corpus grows here from one run to the next. */
const folder = join(root, "node_modules", ".cache", "fuzz");

await ensureToolchain(withProgress);
await stage("Building the fuzzer", () => buildFuzzer(folder));
const failed = (chosen.length > 0 ? chosen : fuzzTargets).filter((target) => {
  const { ok, report } = fuzz(folder, target, [`-max_total_time=${seconds}`]);
  console.error(`${target}: ${report}`);
  return !ok;
});
if (failed.length > 0) throw new CheckFailed(`Failed: ${failed.join(", ")}`);
