// A backup is a copy of the lab's folder, with a list of hashes by which a restore checks it.

import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "@ambience/basics";
import { z } from "zod";
import { lstatIfPresent, readBytes } from "../../project/disk.ts";
import { Database } from "../store/database.ts";
import {
  databaseName,
  folderNames,
  lockDataFolder,
  makePrivateFolder,
  openExistingDatabase,
} from "./data-folder.ts";

const format = 1;
const folders = Object.values(folderNames);
const listName = "backup.json";
const insidePath = z
  .string()
  .refine((path) => path.split(/[/\\]/).every((part) => !/^\.{0,2}$/.test(part)));
const backupList = z.object({
  format: z.literal(format),
  madeAt: z.string(),
  /** Each one's SHA-256, by path. */
  files: z.record(insidePath, z.string()).refine((files) => databaseName in files),
});
/** What is only half written, or says that something is. */
const passing = /^\.(new-.*|saving\.lock|\w+\.saving)$/;

const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** A running lab may remove a file as we come to it. */
function unlessGone(error: unknown): undefined {
  if (errorCode(error) !== "ENOENT") throw error;
}

async function* filesUnder(root: string, folder: string): AsyncGenerator<string> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(unlessGone);
  for (const entry of entries?.filter(({ name }) => !passing.test(name)) ?? []) {
    if (entry.isDirectory()) yield* filesUnder(root, `${folder}/${entry.name}`);
    else if (entry.isFile()) yield `${folder}/${entry.name}`;
  }
}

async function writeInto(root: string, path: string, bytes: Uint8Array | string): Promise<void> {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), bytes, { flag: "wx", mode: 0o600, flush: true });
}

async function withScratchIn<T>(parent: string, work: (scratch: string) => Promise<T>): Promise<T> {
  await mkdir(parent, { recursive: true });
  const scratch = await mkdtemp(join(parent, ".new-"));
  return work(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
}

/** The lab may be running. Gives the number of files. */
export async function backUp(directory: string, to: string): Promise<number> {
  const target = resolve(to);
  if (await lstatIfPresent(target)) throw new Error(`${target} exists. Name a new folder.`);
  if (folders.some((name) => `${target}/`.startsWith(`${resolve(directory, name)}/`))) {
    throw new Error(`${target} is inside what would be copied. Name another folder.`);
  }
  const db = await openExistingDatabase(directory);
  return withScratchIn(dirname(target), async (scratch) => {
    // The database first: a project's folder is made before its row, so every row's is copied.
    db.copyTo(join(scratch, databaseName));
    const files: Record<string, string> = {};
    files[databaseName] = sha256(await readBytes(scratch, databaseName));
    for (const folder of folders) {
      for await (const path of filesUnder(directory, folder)) {
        const bytes = await readBytes(directory, path).catch(unlessGone);
        if (!bytes) continue;
        await writeInto(scratch, path, bytes);
        files[path] = sha256(bytes);
      }
    }
    const list = { format, madeAt: new Date().toISOString(), files };
    await writeInto(scratch, listName, JSON.stringify(list, null, 1));
    await rename(scratch, target);
    return Object.keys(files).length;
  }).finally(() => db.close());
}

async function readList(backup: string) {
  const file = join(backup, listName);
  const text = await readFile(file, "utf8").catch(() => {
    throw new Error(`${backup} is not a lab's backup: it has no ${listName}.`);
  });
  const json = await Promise.resolve(text)
    .then(JSON.parse)
    .catch(() => undefined);
  if (json?.format > format) throw new Error(`${file} is from a newer Ambience. Update this one.`);
  const { data } = backupList.safeParse(json);
  if (!data) throw new Error(`${file} is damaged.`);
  return data;
}

export interface Restored {
  madeAt: string;
  /** Where the lab that was there has been put. */
  setAside?: string;
}

/** Nothing changes unless the whole backup is sound, and nothing that was there is deleted. */
export async function restore(backup: string, directory: string): Promise<Restored> {
  const { files, madeAt } = await readList(backup);
  makePrivateFolder(directory);
  const unlock = lockDataFolder(directory);
  return withScratchIn(directory, async (scratch) => {
    for (const [path, hash] of Object.entries(files)) {
      const bytes = await readBytes(backup, path).catch(unlessGone);
      if (!bytes || sha256(bytes) !== hash) {
        throw new Error(
          `The backup's ${path} is ${bytes ? "damaged" : "missing"}. Nothing was restored.`,
        );
      }
      await writeInto(scratch, path, bytes);
    }
    await reconcile(scratch);
    const setAside = await setLabAside(directory);
    // The database last, as that is what makes the folder a lab.
    const names = (await readdir(scratch)).filter((name) => name !== databaseName);
    for (const name of [...names, databaseName]) {
      await rename(join(scratch, name), join(directory, name));
    }
    return { madeAt, setAside };
  }).finally(unlock);
}

/** A project may be empty, or have been removed during the backup. Then no file makes its folder. */
async function reconcile(directory: string): Promise<void> {
  const db = new Database(join(directory, databaseName));
  const projects = db.all<{ id: string }>`SELECT id FROM projects`;
  db.close();
  for (const { id } of projects) {
    await mkdir(join(directory, folderNames.projects, id), { recursive: true });
  }
}

async function setLabAside(directory: string): Promise<string | undefined> {
  const isLabs = (name: string) => name.startsWith(databaseName) || folders.includes(name);
  const names = (await readdir(directory)).filter(isLabs);
  if (names.length === 0) return undefined;
  const aside = await mkdtemp(join(directory, "before-restore-"));
  for (const name of names) await rename(join(directory, name), join(aside, name));
  return aside;
}
