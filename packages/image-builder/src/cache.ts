import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const DAY_MILLISECONDS = 86_400_000;
const UNUSED_DAYS = 30;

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

  constructor(directory: string) {
    this.directory = directory;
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
      // Moved away first, so that an interruption leaves no half of an entry under its name.
      const doomed = `${folder}-pruned`;
      await rename(folder, doomed).catch(() => {});
      await rm(doomed, { recursive: true, force: true });
    }
  }
}
