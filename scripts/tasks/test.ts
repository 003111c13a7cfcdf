// Everything quick that needs neither an emulator nor a container. `.ci/run` runs the rest.

import { availableParallelism } from "node:os";
import { ensureBubblewrap, ensureToolchain } from "@ambience/toolchain";
import { ensureChromium } from "../chromium.ts";
import { lint, quickChecks } from "../lint/lint.ts";
import { run, stage, withProgress } from "../task.ts";

await stage("Set-up", async () => {
  await ensureToolchain(withProgress);
  await ensureBubblewrap(withProgress);
  await ensureChromium();
});
await lint(quickChecks);
// One more than the cores, since a test spends part of its time waiting.
const workers = `--maxWorkers=${availableParallelism() + 1}`;
await stage("Unit tests", () => run("vitest", "run", "--project", "unit:*", workers));
await stage("Browser tests", () => run("playwright", "test", "--grep-invert", "@slow"));
