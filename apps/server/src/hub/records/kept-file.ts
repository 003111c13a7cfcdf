// The hub's records, in `.ambience/hub`: JSON with a version, private, and replaced in one step.

import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { errorCode, Turns } from "@ambience/basics";
import type { ZodType } from "zod";
import { readBytes, replaceFile } from "../../project/disk.ts";
import { ownerOnly } from "../../project/keys/key.ts";
import { makeStateFolder, stateFolder } from "../../project/state.ts";
import { Refusal } from "../../refusal.ts";

const format = 1;

/** Where it is, whether or not the project has a hub. */
export const hubFolder = (root: string) => stateFolder(root, "hub");

export async function makeHubFolder(root: string): Promise<string> {
  const folder = await makeStateFolder(root, "hub");
  // A restored backup may have lost its modes. A memory stick has none to set.
  await chmod(folder, 0o700).catch(() => {});
  return folder;
}

export function damaged(path: string, how: string): Refusal {
  return new Refusal(409, `.ambience/hub/${path} is damaged: ${how}. Restore it from a backup.`);
}

export function readIfPresent(folder: string, path: string): Promise<Buffer | undefined> {
  return readBytes(folder, path).catch((error) => {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Refusal(409, `.ambience/hub/${path} cannot be read (${errorCode(error)}).`);
  });
}

export class KeptFile<Contents extends object> {
  readonly #folder: string;
  readonly #path: string;
  readonly #shape: ZodType<Contents>;

  constructor(folder: string, path: string, shape: ZodType<Contents>) {
    this.#folder = folder;
    this.#path = path;
    this.#shape = shape;
  }

  /** Undefined if there is none. One that cannot be read is never taken for none. */
  async read(): Promise<Contents | undefined> {
    const bytes = await readIfPresent(this.#folder, this.#path);
    if (bytes === undefined) return undefined;
    const parsed = this.#parse(bytes.toString());
    if (Number(parsed?.format) > format) {
      const message = `.ambience/hub/${this.#path} is from a newer Ambience. Update this one.`;
      throw new Refusal(409, message);
    }
    if (parsed?.format !== format) throw damaged(this.#path, "it has no version");
    const { data, error } = this.#shape.safeParse(parsed);
    if (error) throw damaged(this.#path, `its ${error.issues[0]?.path.join(".")} is wrong`);
    return data;
  }

  async write(contents: Contents): Promise<void> {
    const bytes = Buffer.from(`${JSON.stringify({ format, ...contents })}\n`);
    await replaceFile(join(this.#folder, this.#path), bytes, ownerOnly);
  }

  remove(): Promise<void> {
    return rm(join(this.#folder, this.#path), { force: true });
  }

  #parse(text: string): { format?: unknown } | null {
    try {
      return JSON.parse(text);
    } catch {
      throw damaged(this.#path, "it is not JSON");
    }
  }
}

/** A file's contents in memory. They change only once the disk has them, and one change at a time. */
export class Kept<Contents extends object> {
  readonly #file: KeptFile<Contents>;
  readonly #changes = new Turns();
  #value: Contents;

  static async open<Contents extends object>(file: KeptFile<Contents>, empty: NoInfer<Contents>) {
    return new Kept(file, (await file.read()) ?? empty);
  }

  private constructor(file: KeptFile<Contents>, value: Contents) {
    this.#file = file;
    this.#value = value;
  }

  get value(): Readonly<Contents> {
    return this.#value;
  }

  /** `change` gives the fields that differ, or nothing if none does. */
  update(change: (value: Contents) => Change<Contents> | Promise<Change<Contents>>): Promise<void> {
    return this.#changes.take(async () => {
      const changed = await change(this.#value);
      if (!changed) return;
      const value = { ...this.#value, ...changed };
      await this.#file.write(value);
      this.#value = value;
    });
  }
}

type Change<Contents> = Partial<Contents> | undefined;
