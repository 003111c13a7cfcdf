import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { findProgram } from "../../src/index.ts";

export const supportFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const eventually = (check: () => void) => vi.waitFor(check, 120_000);

/** Points this test at an empty cache. */
export function useEmptyCache(): string {
  const cache = mkdtempSync(join(tmpdir(), "caché of set-up-"));
  vi.stubEnv("AMBIENCE_CACHE", cache);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(cache, { recursive: true });
  });
  return cache;
}

/** An empty cache, and a PATH with a few basic tools and `programs`, which maps names to files. */
export function useBareMachine(programs: Record<string, string> = {}): string {
  const cache = useEmptyCache();
  const bin = join(cache, "bin");
  mkdirSync(bin);
  for (const name of ["flock", "mkdir", "mkfifo", "mv"]) {
    symlinkSync(findProgram(name) as string, join(bin, name));
  }
  for (const [name, file] of Object.entries(programs)) symlinkSync(file, join(bin, name));
  vi.stubEnv("PATH", bin);
  for (const name of ["MAMBA_EXE", "CONDA_EXE", "AMBIENCE_CONTAINER_ENGINE"]) {
    vi.stubEnv(name, undefined);
  }
  return cache;
}

/** Starts a set-up in a process group of its own, as a terminal would. */
export function startSetup() {
  const child = spawn(process.execPath, ["--import=tsx", supportFile("install-renode.ts")], {
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const pid = child.pid as number;
  let printed = "";
  child.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  const status = once(child, "exit").then(([code, signal]) => signal ?? code);
  onTestFinished(() => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-pid, "SIGKILL");
  });
  return { pid, status, says: (text: string) => eventually(() => expect(printed).toContain(text)) };
}
