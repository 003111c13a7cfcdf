// Runs benchmarks: `npm run bench -- [--json] [--record] [SUITE...]`. See docs/performance.md.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureToolchain, SetupError } from "@ambience/toolchain";
import { record } from "../../bench/harness/record.ts";
import type { Findings } from "../../bench/harness/suite.ts";
import { asJson, asText, plotAsFigures } from "../../bench/harness/tables.ts";
import { furtherSuites, standardSuites } from "../../bench/suites.ts";
import { CheckFailed, root, stage, withProgress } from "../task.ts";

const suites = { ...standardSuites, ...furtherSuites };
const words = process.argv.slice(2);
const choices = ["--json", "--record", ...Object.keys(suites)];
const unknown = words.find((word) => !choices.includes(word));
if (unknown !== undefined) {
  throw new SetupError(`Cannot use '${unknown}'. This takes: ${choices.join(", ")}.`);
}
const named = words.filter((word) => word in suites);
const chosen = named.length > 0 ? named : Object.keys(standardSuites);

await ensureToolchain(withProgress);
const findings = new Map<string, Findings>();
for (const [name, load] of Object.entries(suites).filter(([name]) => chosen.includes(name))) {
  const scratch = await mkdtemp(join(tmpdir(), "ambience-bench-"));
  await stage(name, async () => findings.set(name, await (await load()).measure(scratch)))
    // A peer that is missing, or a wrong reply, should not cost the other suites' figures.
    .catch((error) => console.error(error instanceof SetupError ? error.message : error))
    .finally(() => rm(scratch, { recursive: true, force: true }));
}

if (words.includes("--json")) {
  console.log(asJson([...findings.values()].flatMap(({ figures }) => figures)));
} else {
  for (const [name, { figures, plots = [] }] of findings) {
    console.log(`\n${name}\n${asText(figures)}`);
    for (const plot of plots) console.log(`\n${plot.title}\n${asText(plotAsFigures(plot))}`);
  }
}
if (words.includes("--record")) await record(findings, join(root, "docs"));
const failed = chosen.filter((name) => !findings.has(name));
if (failed.length > 0) throw new CheckFailed(`Not measured: ${failed.join(", ")}`);
