import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isAssetPath, maxAssetBytes } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import {
  firstLink,
  linkProblem,
  lstatIfPresent,
  pruneFoldersAbove,
  readBytes,
  replaceFile,
} from "./disk.ts";
import type { AdmitFile } from "./folder.ts";
import { refuseLargeFile, refuseOverAssetLimits } from "./limits.ts";
import { withSaveLock } from "./save-lock.ts";
import { scanFolder } from "./scan.ts";

/** A project's pictures and data files. Only `replace` ever writes over one. */
export class Assets {
  readonly #root: string;
  readonly #admitFile: AdmitFile | undefined;

  constructor(root: string, admitFile?: AdmitFile) {
    this.#root = root;
    this.#admitFile = admitFile;
  }

  async read(path: string): Promise<Buffer> {
    refuseLargeFile(path, await this.#sizeOf(path), maxAssetBytes);
    return readBytes(this.#root, path);
  }

  add(path: string, bytes: Uint8Array): Promise<void> {
    return withSaveLock(this.#root, async () => {
      await this.#refuseTaken(path);
      refuseOverAssetLimits([...(await scanFolder(this.#root)).assets, { size: bytes.length }]);
      await this.replace(path, bytes);
    });
  }

  /** Null deletes it. */
  async replace(path: string, bytes: Uint8Array | null): Promise<void> {
    const file = await this.#locate(path);
    if (bytes === null) {
      await rm(file, { force: true });
      await pruneFoldersAbove(this.#root, path);
    } else {
      await this.#admitFile?.(path, bytes.length);
      await mkdir(dirname(file), { recursive: true });
      await replaceFile(file, bytes);
    }
  }

  /** To null deletes it. */
  move(from: string, to: string | null): Promise<void> {
    return withSaveLock(this.#root, async () => {
      const size = await this.#sizeOf(from);
      if (to === null) return this.replace(from, null);
      await this.#refuseTaken(to);
      await this.#admitFile?.(to, size, from);
      await mkdir(dirname(join(this.#root, to)), { recursive: true });
      await rename(join(this.#root, from), join(this.#root, to));
      await pruneFoldersAbove(this.#root, from);
    });
  }

  async #locate(path: string): Promise<string> {
    if (!isAssetPath(path)) {
      throw new Refusal(400, `${JSON.stringify(path)} is not the path of a picture or data file.`);
    }
    const link = await firstLink(this.#root, path);
    if (link !== undefined) throw new Refusal(422, `${linkProblem(link).message}.`);
    return join(this.#root, path);
  }

  async #sizeOf(path: string): Promise<number> {
    const stats = await lstatIfPresent(await this.#locate(path));
    if (!stats?.isFile()) throw new Refusal(404, `There is no ${path}.`);
    return stats.size;
  }

  async #refuseTaken(path: string): Promise<void> {
    if (await lstatIfPresent(await this.#locate(path))) {
      throw new Refusal(422, `There is already a ${path}.`);
    }
  }
}
