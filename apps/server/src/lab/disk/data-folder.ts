// Where a lab keeps things. docs/guide/lab.md has the layout.

import { mkdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { Database } from "../store/database.ts";

export const databaseName = "lab.sqlite";
export const folderNames = { projects: "projects", lessons: "lessons", uploads: "uploads" };
const lockName = "lab.lock";
const sqliteBusy = 5;

/** Nobody else on this machine has any business with students' work, or its keys. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Throws if there is no lab, rather than making one where a name was mistyped. */
export async function openExistingDatabase(directory: string): Promise<Database> {
  const names: string[] = await readdir(directory).catch(() => []);
  if (!names.includes(databaseName)) throw new Error(`There is no lab in ${resolve(directory)}.`);
  return new Database(join(directory, databaseName));
}

/** Keeps a second server out until the result is called. The system frees it if we are killed. */
export function lockDataFolder(directory: string): () => void {
  const lock = new DatabaseSync(join(directory, lockName));
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode !== sqliteBusy) throw error;
    throw new Error(`A lab is already running on ${directory}. Stop it first.`);
  }
  return () => lock.isOpen && lock.close();
}
