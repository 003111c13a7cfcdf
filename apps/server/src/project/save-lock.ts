import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { errorCode } from "@ambience/basics";
import { lstatIfPresent } from "./disk.ts";

const retryMillis = 5;
/** A save takes milliseconds, so a lock this old was left by a server that was killed. */
const abandonedMillis = 5000;

/** Keeps two servers on one project from both finding a revision current and both replacing it. */
export async function withSaveLock<T>(root: string, save: () => Promise<T>): Promise<T> {
  const lock = join(root, ".saving.lock");
  while (!(await tryLock(lock))) await pause(retryMillis);
  try {
    return await save();
  } finally {
    await rm(lock, { force: true });
  }
}

async function tryLock(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    const takenAt = (await lstatIfPresent(lock))?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > abandonedMillis) await rm(lock, { force: true });
    return false;
  }
}
