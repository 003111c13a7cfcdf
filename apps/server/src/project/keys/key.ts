// `.ambience/keys/project.key`, from which every other key of the project derives.

import { randomBytes, randomUUID } from "node:crypto";
import { chmod, link, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@ambience/basics";
import { PROJECT_KEY_BYTES } from "@ambience/caplets";
import { Refusal } from "../../refusal.ts";
import { replaceFile } from "../disk.ts";
import { makeStateFolder } from "../state.ts";

const format = 1;
const fileName = "project.key";
export const ownerOnly = 0o600;

export async function makeKeysFolder(root: string): Promise<string> {
  const folder = await makeStateFolder(root, "keys");
  await restrict(folder, 0o700);
  return folder;
}

/** What tells this project from every copy of its files. It is made on first use. */
export async function projectKey(root: string): Promise<Uint8Array> {
  const file = join(await makeKeysFolder(root), fileName);
  const text = await readFile(file, "utf8").catch(async (error) => {
    if (errorCode(error) !== "ENOENT") throw error;
    await makeKey(file);
    return readFile(file, "utf8");
  });
  await restrict(file, ownerOnly);
  return parseKey(text);
}

/** In one step, and whatever the old file holds. */
export async function replaceKey(keysFolder: string): Promise<void> {
  await replaceFile(join(keysFolder, fileName), Buffer.from(newKeyText()), ownerOnly);
}

function newKeyText(): string {
  return `ambience-key ${format} ${randomBytes(PROJECT_KEY_BYTES).toString("hex")}\n`;
}

/** Bare digits count as format 1. */
function parseKey(text: string): Uint8Array {
  const [, version = format, digits = ""] =
    /^(?:ambience-key (\d{1,9})\s+)?(.*)$/s.exec(text.trim()) ?? [];
  if (Number(version) > format) {
    throw new Refusal(409, `.ambience/keys/${fileName} is from a newer Ambience. Update this one.`);
  }
  if (new RegExp(`^[0-9a-f]{${2 * PROJECT_KEY_BYTES}}$`).test(digits))
    return Buffer.from(digits, "hex");
  throw new Refusal(
    409,
    `.ambience/keys/${fileName} is damaged. Restore it, or make another with \`ambience keys rotate\`.`,
  );
}

/** A copy or a restored backup may have lost its modes. A memory stick has none to set. */
function restrict(path: string, mode: number): Promise<void> {
  return chmod(path, mode).catch(() => {});
}

/** Of two builds that both find none, one makes it, and neither sees it half written. */
async function makeKey(file: string): Promise<void> {
  const scratch = `${file}.${randomUUID()}`;
  const text = newKeyText();
  const options = { flag: "wx", mode: ownerOnly };
  await writeFile(scratch, text, options);
  try {
    // Some file systems, such as a memory stick's, have no hard links.
    await link(scratch, file).catch(() => writeFile(file, text, options));
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    await rm(scratch);
  }
}
