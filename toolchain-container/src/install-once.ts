import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { runSetupCommand } from "./programs.ts";
import { SetupError, type SetupOptions } from "./setup.ts";

/** A folder that is filled once. Its stamp is written last, so a partial one never counts. */
export interface Installation {
  directory: string;
  id: string;
}

const stampOf = (directory: string) => join(directory, ".installed");

export function isInstalled({ directory, id }: Installation): boolean {
  try {
    return readFileSync(stampOf(directory), "utf8") === id;
  } catch {
    return false;
  }
}

function openLockFile(directory: string): number {
  try {
    mkdirSync(dirname(directory), { recursive: true });
    return openSync(`${directory}.lock`, "a");
  } catch (error) {
    throw new SetupError(
      `Cannot write to ${dirname(directory)} (${(error as NodeJS.ErrnoException).code}). ` +
        "Set AMBIENCE_CACHE to a folder that you can write to.",
    );
  }
}

/**
 * flock(1) locks the open file that we share with it. The kernel unlocks it when its last holder
 * is gone, however that ended, so a lock is never stale.
 */
async function acquire(lock: number, { onProgress }: SetupOptions): Promise<void> {
  const attempt = spawnSync("flock", ["-n", "3"], { stdio: ["ignore", "ignore", "ignore", lock] });
  if (attempt.error) throw new SetupError("The set-up needs flock. Install util-linux.");
  if (attempt.status === 0) return;
  onProgress?.("Waiting for another set-up to finish");
  await runSetupCommand({ purpose: "lock the cache", program: "flock", args: ["3"], lock });
}

/** Calls `install` to make the folder, unless that is done. One process at a time gets to. */
export async function installOnce(
  installation: Installation,
  options: SetupOptions,
  install: (lock: number) => Promise<void>,
): Promise<void> {
  if (isInstalled(installation)) return;
  const { directory, id } = installation;
  const lock = openLockFile(directory);
  try {
    await acquire(lock, options);
    if (isInstalled(installation)) return;
    await rm(stampOf(directory), { force: true });
    await rm(directory, { recursive: true, force: true });
    await install(lock);
    await writeFile(stampOf(directory), id);
  } finally {
    closeSync(lock);
  }
}
