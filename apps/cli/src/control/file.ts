// How `call` finds `run`: a file in the project that only its user can read.

import { constants } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@ambience/basics";
import { makeStateFolder, stateFolder } from "@ambience/server/project";

const format = 1;
const folderName = "run";
const fileName = "control.json";

export interface Control {
  pid: number;
  deployment: string;
  /** On loopback. */
  port: number;
  token: string;
}

/** Undefined if nothing is running, which includes a file left by a process that was killed. */
export async function readControl(root: string): Promise<Control | undefined> {
  const file = join(await stateFolder(root, folderName), fileName);
  try {
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW;
    const control = JSON.parse(await readFile(file, { encoding: "utf8", flag }));
    // Signal 0 is never sent: it only asks whether the process is there.
    process.kill(control.pid, 0);
    return control.format === format && Number.isInteger(control.port) ? control : undefined;
  } catch (error) {
    if (errorCode(error) === "EACCES") throw new Error(`${file} belongs to another user.`);
    return undefined;
  }
}

/** Returns what removes the file again. */
export async function writeControl(root: string, control: Control): Promise<() => Promise<void>> {
  const file = join(await makeStateFolder(root, folderName), fileName);
  const remove = () => rm(file, { force: true });
  await remove();
  await writeFile(file, JSON.stringify({ format, ...control }), { mode: 0o600, flag: "wx" });
  return remove;
}
