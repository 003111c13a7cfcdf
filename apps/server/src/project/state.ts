// The project's `.ambience` folder: outputs, its key, and the control file of a running cluster.

import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@ambience/basics";
import { Refusal } from "../refusal.ts";
import { firstLink } from "./disk.ts";

/** Where images go. The simulator's are apart, so that neither kind of build outdates the other. */
export function outputFolderName(sim: boolean): string {
  return sim ? "sim" : "build";
}

/** Makes `.ambience/NAME`, and refuses if writing anywhere in it could leave the project. */
export async function makeStateFolder(root: string, name: string): Promise<string> {
  const path = `.ambience/${name}`;
  const folder = await stateFolder(root, name);
  await mkdir(folder, { recursive: true });
  await refuseLinksUnder(root, path);
  await writeFile(join(root, ".ambience/.gitignore"), "*\n", { flag: "wx" }).catch((error) => {
    if (errorCode(error) !== "EEXIST") throw error;
  });
  return folder;
}

/** Where `.ambience/NAME` is, whether or not it exists. */
export async function stateFolder(root: string, name: string): Promise<string> {
  const link = await firstLink(root, `.ambience/${name}`);
  if (link !== undefined) throw linkRefusal(link);
  return join(root, ".ambience", name);
}

async function refuseLinksUnder(root: string, folder: string): Promise<void> {
  // A build that is running may remove a folder as we come to it.
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  for (const entry of entries) {
    if (entry.isSymbolicLink()) throw linkRefusal(`${folder}/${entry.name}`);
    if (entry.isDirectory()) await refuseLinksUnder(root, `${folder}/${entry.name}`);
  }
}

function linkRefusal(path: string): Refusal {
  return new Refusal(403, `${path} is a symbolic link. Remove it: outputs stay in the project.`);
}
