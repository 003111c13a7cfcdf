import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Content, contentOf, sha256Of } from "@ambience/agent/protocol";
import { replaceFile } from "../../project/disk.ts";
import { ownerOnly } from "../../project/keys/key.ts";
import { damaged, readIfPresent } from "./kept-file.ts";

const folderName = "objects";

/** Images, plans and texts, each in a file that is named by its hash. Releases share them. */
export class ObjectStore {
  readonly #hubFolder: string;

  constructor(hubFolder: string) {
    this.#hubFolder = hubFolder;
  }

  /** A damaged copy is mended. */
  async put(bytes: Uint8Array): Promise<Content> {
    const content = contentOf(bytes);
    const path = `${folderName}/${content.sha256}`;
    if ((await readIfPresent(this.#hubFolder, path))?.equals(bytes)) return content;
    await mkdir(join(this.#hubFolder, folderName), { recursive: true, mode: 0o700 });
    await replaceFile(join(this.#hubFolder, path), bytes, ownerOnly);
    return content;
  }

  /** It is checked each time, so that what rots on the disk is never served. */
  async get(sha256: string): Promise<Buffer> {
    const path = `${folderName}/${sha256}`;
    const bytes = await readIfPresent(this.#hubFolder, path);
    if (bytes === undefined) throw damaged(path, "it is missing");
    if (sha256Of(bytes) !== sha256) throw damaged(path, "it does not match its hash");
    return bytes;
  }

  putJson(value: unknown): Promise<Content> {
    return this.put(Buffer.from(JSON.stringify(value)));
  }

  async getJson<T>(sha256: string): Promise<T> {
    return JSON.parse((await this.get(sha256)).toString());
  }

  /** Also removes what a killed hub left half written, so nothing may be put meanwhile. */
  async keepOnly(wanted: ReadonlySet<string>): Promise<void> {
    const folder = join(this.#hubFolder, folderName);
    for (const name of await readdir(folder).catch(() => [])) {
      if (!wanted.has(name)) await rm(join(folder, name), { force: true });
    }
  }
}
