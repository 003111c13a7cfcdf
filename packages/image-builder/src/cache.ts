import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDirectory } from "@ambience/toolchain";

const DAY_MILLISECONDS = 86_400_000;
const UNUSED_DAYS = 30;
const BLOCK_BYTES = 4096;
/** A cache is measured each time that this much of its limit has been added. */
const TRIM_SHARE = 1 / 8;

/** In the user's cache. */
export const buildsDirectory = () => join(cacheDirectory(), "builds");

export function sha256(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}

export async function writeFiles(
  folder: string,
  files: Iterable<[string, string | Uint8Array]>,
): Promise<void> {
  for (const [path, text] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

/** Folders named by the hash of all that went into them. Processes may share one cache. */
export class Cache {
  readonly directory: string;
  readonly #maxBytes: number;
  #bytesSinceTrim = 0;
  #trimming: Promise<void> = Promise.resolve();

  /** Past `maxBytes`, the entries that have gone longest without use are removed. */
  constructor(directory: string, maxBytes = Infinity) {
    this.directory = directory;
    this.#maxBytes = maxBytes;
  }

  folderFor(inputs: unknown): string {
    return join(this.directory, sha256(JSON.stringify(inputs)).slice(0, 32));
  }

  /** Also marks it as in use. */
  async has(folder: string): Promise<boolean> {
    const now = new Date();
    return utimes(folder, now, now).then(
      () => true,
      () => false,
    );
  }

  /** The folder appears whole or not at all, however `fill` or the process ends. */
  async add(folder: string, fill: (scratch: string) => Promise<void>): Promise<void> {
    await mkdir(this.directory, { recursive: true });
    const scratch = await mkdtemp(join(this.directory, "scratch-"));
    try {
      await fill(scratch);
      await rename(scratch, folder).catch(async (error) => {
        if (!(await this.has(folder))) throw error; // Otherwise another build was quicker.
      });
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
    if (this.#maxBytes === Infinity) return;
    const bytes = await bytesIn(folder);
    this.#bytesSinceTrim += bytes;
    if (this.#bytesSinceTrim < this.#maxBytes * TRIM_SHARE) return;
    this.#bytesSinceTrim = 0;
    // One that fails has met another process's work, and the next makes up for it.
    this.#trimming = this.#trimming.then(() => this.#trim()).catch(() => {});
  }

  /** Resolves once nothing is being removed. */
  settled(): Promise<void> {
    return this.#trimming;
  }

  async #trim(): Promise<void> {
    const entries = [];
    for (const name of await readdir(this.directory)) {
      const folder = join(this.directory, name);
      const used = /^[0-9a-f]{32}$/.test(name) && (await stat(folder).catch(() => undefined));
      if (used) entries.push({ folder, usedAt: used.mtimeMs });
    }
    let room = this.#maxBytes * (1 - 2 * TRIM_SHARE);
    for (const { folder, usedAt } of entries.sort((a, b) => b.usedAt - a.usedAt)) {
      if (room >= 0) room -= await bytesIn(folder);
      if (room < 0 && (await stat(folder)).mtimeMs === usedAt) await remove(folder);
    }
  }

  /** Removes what no build has used for a month. It looks at most once a day. */
  async prune(): Promise<void> {
    const today = Math.floor(Date.now() / DAY_MILLISECONDS);
    const mark = this.folderFor(["pruned on", today]);
    if (await this.has(mark)) return;
    await mkdir(mark, { recursive: true });
    for (const name of await readdir(this.directory)) {
      const folder = join(this.directory, name);
      const used = await stat(folder).catch(() => undefined);
      if (!used || Date.now() - used.mtimeMs < UNUSED_DAYS * DAY_MILLISECONDS) continue;
      await remove(folder);
    }
  }
}

/** Moved away first, so that an interruption leaves no half of an entry under its name. */
async function remove(folder: string): Promise<void> {
  const doomed = `${folder}-pruned`;
  await rename(folder, doomed).catch(() => {});
  await rm(doomed, { recursive: true, force: true });
}

/** As a disk counts them, so that many small files are no way round the limit. */
async function bytesIn(folder: string): Promise<number> {
  const paths = await readdir(folder, { recursive: true });
  const sizes = await Promise.all(paths.map(async (path) => (await stat(join(folder, path))).size));
  return sizes.reduce(
    (sum, size) => sum + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES,
    BLOCK_BYTES,
  );
}
