// The browser for Playwright: one that is already here, else a newly installed one.

import { existsSync, readFileSync } from "node:fs";
import { findProgram, SetupError } from "@ambience/toolchain";
import { chromium } from "@playwright/test";
import { run } from "./task.ts";

/** Chromium without its own windows, which cost about 2 s of processor time for each test. */
const shell = "chromium-headless-shell";

const usualPrograms = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

function findChromium(): string | undefined {
  return [shell, chromium.executablePath(), ...usualPrograms]
    .map((name) => findProgram(name))
    .find((program) => program !== undefined);
}

const isRoot = process.getuid?.() === 0;

/** Root on Debian, as in CI, may reach nothing but a package mirror. Others need no root. */
function mayUseApt(): boolean {
  const release = "/etc/os-release";
  return isRoot && existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}

async function installChromium(): Promise<void> {
  console.error("Installing Chromium");
  if (mayUseApt()) {
    const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];
    await run("env", ...apt, "update");
    await run("env", ...apt, "install", "--no-install-recommends", shell);
  } else {
    const libraries = isRoot ? ["--with-deps"] : [];
    await run("playwright", "install", "--no-shell", ...libraries, "chromium");
  }
}

/** The path of the browser's program. */
export async function ensureChromium(): Promise<string> {
  const chosen = process.env.AMBIENCE_CHROMIUM;
  const isMissing = !chosen && !(mayUseApt() ? findProgram(shell) : findChromium());
  if (isMissing) await installChromium().catch((error: Error) => console.error(error.message));
  const found = chosen ? findProgram(chosen) : findChromium();
  if (found) return found;
  throw new SetupError(
    chosen
      ? `AMBIENCE_CHROMIUM names no program: ${chosen}`
      : "Could not install Chromium. Put `chromium` on PATH, or set AMBIENCE_CHROMIUM to its program.",
  );
}
