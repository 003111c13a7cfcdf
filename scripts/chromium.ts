// The browser for Playwright: one that is already here, else a newly installed one.

import { existsSync, readFileSync } from "node:fs";
import { findProgram, SetupError } from "@ambience/toolchain";
import { chromium } from "@playwright/test";
import { run } from "./task.ts";

const usualPrograms = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

function findChromium(): string | undefined {
  const chosen = process.env.AMBIENCE_CHROMIUM;
  const found = (chosen ? [chosen] : [chromium.executablePath(), ...usualPrograms])
    .map((name) => findProgram(name))
    .find((program) => program !== undefined);
  if (chosen && !found) throw new SetupError(`AMBIENCE_CHROMIUM names no program: ${chosen}`);
  return found;
}

function isDebian(): boolean {
  const release = "/etc/os-release";
  return existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}

/** Root on Debian, as in CI, may reach nothing but a package mirror. Others need no root. */
async function installChromium(): Promise<void> {
  const isRoot = process.getuid?.() === 0;
  if (isRoot && isDebian()) {
    const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];
    await run("env", ...apt, "update");
    await run("env", ...apt, "install", "--no-install-recommends", "chromium");
  } else {
    await run(
      "playwright",
      "install",
      "--no-shell",
      ...(isRoot ? ["--with-deps"] : []),
      "chromium",
    );
  }
}

/** The path of the browser's program. */
export async function ensureChromium(): Promise<string> {
  const present = findChromium();
  if (present) return present;
  console.error("Installing Chromium");
  await installChromium().catch((error: Error) => console.error(error.message));
  const installed = findChromium();
  if (installed) return installed;
  throw new SetupError(
    "Could not install Chromium. Put `chromium` on PATH, or set AMBIENCE_CHROMIUM to its program.",
  );
}
