// `.ambience/history`: a file `ID.json` for each version, and each content once, under its hash.

import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isAssetPath, isFilePath } from "@ambience/studio-api";
import { z } from "zod";
import { lstatIfPresent, readBytes, replaceFile, revisionOf } from "../project/disk.ts";
import { makeStateFolder, stateFolder } from "../project/state.ts";
import { Refusal } from "../refusal.ts";

const format = 1;
const hashPattern = /^[0-9a-f]{32}$/;
const knownPath = z.string().refine((path) => isFilePath(path) || isAssetPath(path));
const versionFile = z.object({
  format: z.literal(format),
  name: z.string().optional(),
  files: z.record(knownPath, z.string().regex(hashPattern)),
});

export interface Version {
  id: number;
  name?: string;
  /** The hash of each file's content, by path. */
  files: Record<string, string>;
}

export interface HistoryLimits {
  versions: number;
  bytes: number;
}

export class VersionStore {
  readonly #root: string;
  readonly #limits: HistoryLimits;

  constructor(root: string, limits: HistoryLimits) {
    this.#root = root;
    this.#limits = limits;
  }

  /** Oldest first. One that is damaged, or in a newer format, is passed over and left alone. */
  async versions(): Promise<Version[]> {
    return (await this.#survey()).versions;
  }

  async content(hash: string): Promise<Buffer> {
    const bytes = await readBytes(await this.#folder(), hash).catch(() => undefined);
    if (bytes && revisionOf(bytes) === hash) return bytes;
    throw new Refusal(
      422,
      "This version cannot be read: its files in .ambience/history are damaged.",
    );
  }

  /** `contents` are its files', by hash. */
  async add({ id, ...version }: Version, contents: Map<string, Buffer>): Promise<void> {
    const folder = await makeStateFolder(this.#root, "history");
    for (const [hash, content] of contents) {
      const file = join(folder, hash);
      if (!(await lstatIfPresent(file))) await replaceFile(file, content);
    }
    await replaceFile(
      join(folder, `${id}.json`),
      Buffer.from(JSON.stringify({ format, ...version })),
    );
    await this.#prune(folder);
  }

  #folder(): Promise<string> {
    return stateFolder(this.#root, "history");
  }

  async #survey() {
    const folder = await this.#folder();
    const names = await readdir(folder).catch(() => []);
    const versions: Version[] = [];
    let hasUnknownVersion = false;
    for (const name of names.filter((each) => /^\d+\.json$/.test(each))) {
      const json = await readFile(join(folder, name), "utf8")
        .then(JSON.parse)
        .catch((error) => {
          hasUnknownVersion ||= !(error instanceof SyntaxError);
        });
      const { data } = versionFile.safeParse(json);
      if (data) {
        versions.push({ id: Number.parseInt(name, 10), name: data.name, files: data.files });
      }
      hasUnknownVersion ||= json?.format > format;
    }
    const hashes = names.filter((name) => hashPattern.test(name));
    return { versions: versions.sort((a, b) => a.id - b.id), hashes, hasUnknownVersion };
  }

  /** The newest always stays. Then those with a name have the first claim, and then the newer. */
  async #prune(folder: string): Promise<void> {
    const { versions, hashes, hasUnknownVersion } = await this.#survey();
    const sizes = new Map<string, number>();
    for (const hash of hashes) sizes.set(hash, (await stat(join(folder, hash))).size);
    const [newest, ...older] = versions.toReversed();
    const byClaim = older.toSorted((a, b) => Number(!a.name) - Number(!b.name));
    const kept = new Set<string>();
    let bytes = 0;
    let count = 0;
    for (const version of newest ? [newest, ...byClaim] : []) {
      const added = [...new Set(Object.values(version.files))].filter((hash) => !kept.has(hash));
      const total = added.reduce((sum, hash) => sum + (sizes.get(hash) ?? 0), bytes);
      if (count > 0 && (count >= this.#limits.versions || total > this.#limits.bytes)) {
        await rm(join(folder, `${version.id}.json`), { force: true });
        continue;
      }
      for (const hash of added) kept.add(hash);
      bytes = total;
      count++;
    }
    // There is no telling which contents a version needs if it is a newer studio's, or failed to open.
    if (hasUnknownVersion) return;
    for (const hash of hashes) if (!kept.has(hash)) await rm(join(folder, hash), { force: true });
  }
}
