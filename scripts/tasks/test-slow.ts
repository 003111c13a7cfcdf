// The checks and tests that take long, or need an emulator or a container engine.

import {
  ensureBubblewrap,
  ensureCompose,
  ensureRenode,
  ensureToolchain,
  ensureToolchainImage,
  ensureValkey,
} from "@ambience/toolchain";
import { ensureChromium } from "../chromium.ts";
import { lint, slowChecks } from "../lint/lint.ts";
import { run, stage, withProgress } from "../task.ts";
import { ensureVmTools } from "../vm-tools.ts";

// Installed here, so that no test spends its time limit on it. That mostly waits for the disk, so
// the linter works meanwhile.
await ensureToolchain(withProgress);
await ensureBubblewrap(withProgress);
await ensureValkey(withProgress);
await ensureCompose(withProgress);
const preparations = [
  stage("Toolchain image", () => ensureToolchainImage(withProgress)),
  // One apt at a time.
  stage("Emulators", () =>
    Promise.all([ensureRenode(withProgress), ensureChromium().then(ensureVmTools)]),
  ),
  lint(slowChecks),
];
// A failure ends this process, which must not leave an installation running.
await Promise.allSettled(preparations);
await Promise.all(preparations);

await stage("Slow tests", () => run("vitest", "run", "--project", "slow:*"));
await stage("Slow browser tests", () => run("playwright", "test", "--grep", "@slow"));
