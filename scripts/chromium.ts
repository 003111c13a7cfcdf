// The browser for Playwright: one that is already here, else a newly installed one.

import { findProgram, SetupError } from "@ambience/toolchain";
import { chromium } from "@playwright/test";
import { aptInstall, isRoot, mayUseApt } from "./apt.ts";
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

async function installChromium(): Promise<void> {
  console.error("Installing Chromium");
  if (mayUseApt()) {
    await aptInstall(shell);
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
