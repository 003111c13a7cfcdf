// Everything quick that needs neither an emulator nor a container. `.ci/run` runs the rest.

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
await stage("Unit tests", () => run("vitest", "run", "--project", "unit:*"));
await stage("Browser tests", () => run("playwright", "test", "--grep-invert", "@slow"));
