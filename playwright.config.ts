import { defineConfig } from "@playwright/test";
import { ensureChromium } from "./scripts/chromium.ts";

// Tests wait on a real compiler, often with a cold cache. These limits only end a test that hangs.
export default defineConfig({
  testDir: "e2e",
  timeout: 300_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  // A test's browser and server keep more than a core busy.
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: await ensureChromium() },
  },
});
