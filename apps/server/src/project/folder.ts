import { mkdir, realpath, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Turns } from "@ambience/basics";
import { formatDiagnostic } from "@ambience/lidl-lang";
import type { FileChange, SaveRequest, SaveResult } from "@ambience/studio-api";
import { isFilePath } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import {
  firstLink,
  linkProblem,
  pruneFoldersAbove,
  readTextFile,
  replaceFile,
  revisionOf,
} from "./disk.ts";
import { maxFileBytes, refuseLargeFile, refuseOverLimits } from "./limits.ts";
import { withSaveLock } from "./save-lock.ts";
import { type FolderContents, isFolder, scanFolder } from "./scan.ts";
import { decodeText, encodeText } from "./text.ts";

/** Rejects if there is no room for a file of this size, which is moved here if there is a `from`. */
export type AdmitFile = (path: string, size: number, from?: string) => Promise<void>;

interface FolderOptions {
  /** By default the folder's. */
  name?: string;
  admitFile?: AdmitFile;
}

/** One project on disk. Reads and saves take turns, so each sees all of those before it. */
export class ProjectFolder {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly name: string;
  readonly admitFile: AdmitFile | undefined;
  readonly #turns = new Turns();

  private constructor(root: string, { name = basename(root), admitFile }: FolderOptions) {
    this.root = root;
    this.name = name;
    this.admitFile = admitFile;
  }

  static async open(directory: string, options: FolderOptions = {}): Promise<ProjectFolder> {
    if (!(await isFolder(directory))) {
      throw new Refusal(404, `${directory} is not a folder. \`ambience new DIR\` makes a project.`);
    }
    return new ProjectFolder(await realpath(directory), options);
  }

  read(): Promise<FolderContents> {
    return this.#turns.take(() => scanFolder(this.root));
  }

  /** What one file holds now. */
  inspect(path: string): Promise<FileChange> {
    return this.#turns.take(async () => {
      const file = await this.#readFile(path);
      if (file && "problem" in file) return { path, current: null, unreadable: file.problem };
      return { path, current: file?.stored ?? null };
    });
  }

  save(request: SaveRequest): Promise<SaveResult> {
    return this.#turns.take(() => withSaveLock(this.root, () => this.#save(request)));
  }

  async #save({ path, text, base }: SaveRequest): Promise<SaveResult> {
    const before = await this.#readToReplace(path);
    if ((before?.stored.revision ?? null) !== base) {
      return { saved: false, current: before?.stored ?? null };
    }
    if (text === null) {
      await rm(join(this.root, path), { force: true });
      await pruneFoldersAbove(this.root, path);
      return { saved: true, revision: null };
    }
    const bytes = encodeText(text, before?.style);
    await this.#refuseUnfit(path, bytes, before?.size);
    await this.admitFile?.(path, bytes.length);

    const file = join(this.root, path);
    await mkdir(dirname(file), { recursive: true });
    // An outside editor does not wait its turn, so look again at the last moment.
    const current = async () => (await this.#readToReplace(path))?.stored ?? null;
    const untouched = async () => ((await current())?.revision ?? null) === base;
    return (await replaceFile(file, bytes, before?.mode, untouched))
      ? { saved: true, revision: revisionOf(bytes) }
      : { saved: false, current: await current() };
  }

  /** Never writes what could not be read back. */
  async #refuseUnfit(path: string, bytes: Buffer, sizeBefore: number | undefined): Promise<void> {
    refuseLargeFile(path, bytes.length, maxFileBytes);
    const decoded = decodeText(path, bytes);
    if ("problem" in decoded) throw new Refusal(422, formatDiagnostic(decoded.problem));
    // Typing adds a little at a time, and is not worth a scan of the whole project.
    if (sizeBefore !== undefined && bytes.length >> 16 <= sizeBefore >> 16) return;
    const contents = await scanFolder(this.root);
    const files = contents.files.length + contents.unreadable.length;
    refuseOverLimits(
      sizeBefore === undefined ? files + 1 : files,
      contents.bytes + bytes.length - (sizeBefore ?? 0),
    );
  }

  async #readFile(path: string) {
    if (!isFilePath(path)) {
      throw new Refusal(400, `${JSON.stringify(path)} is not the path of a project file.`);
    }
    const link = await firstLink(this.root, path);
    return link === undefined ? readTextFile(this.root, path) : { problem: linkProblem(link) };
  }

  /** Nobody has seen what an unreadable file holds, so nobody may replace it. */
  async #readToReplace(path: string) {
    const file = await this.#readFile(path);
    if (file && "problem" in file) throw new Refusal(422, formatDiagnostic(file.problem));
    return file;
  }
}
