import { readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sum, Turns } from "@ambience/basics";
import { createFolder, type NewFiles } from "../../project/create.ts";
import { lstatIfPresent } from "../../project/disk.ts";
import { mebibytes } from "../../project/limits.ts";
import { Refusal } from "../../refusal.ts";
import type { LabLimits } from "../limits.ts";
import { newId } from "../secrets.ts";
import type { Project, Projects } from "../store/projects.ts";

/** What a file takes of a disk, however short it is. */
const blockBytes = 4096;

const onDisk = (bytes: number) => Math.max(1, Math.ceil(bytes / blockBytes)) * blockBytes;

/** Once sorted, the paths in a folder are together. Each may lie hundreds of folders deep. */
function countFolders(paths: string[]): number {
  const chains = paths.toSorted().map((path) => path.split("/").slice(0, -1));
  return sum(
    chains.map((chain, index) => {
      const firstNew = chain.findIndex((name, depth) => name !== chains[index - 1]?.[depth]);
      return firstNew < 0 ? 0 : chain.length - firstNew;
    }),
  );
}

/** Hidden things are left out: the history has its own limit, and its owner cannot empty it. */
async function measure(folder: string): Promise<number> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  let bytes = blockBytes;
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) bytes += await measure(path);
    else bytes += onDisk((await lstatIfPresent(path))?.size ?? 0);
  }
  return bytes;
}

/** Everyone's project folders, and how much room each person's take. */
export class Workspace {
  readonly #directory: string;
  readonly #projects: Projects;
  readonly #limits: LabLimits;
  /** `atMost` grows with every write, and is measured only when it passes the limit. */
  readonly #accounts = new Map<string, { turns: Turns; atMost: number }>();

  constructor(directory: string, projects: Projects, limits: LabLimits) {
    this.#directory = directory;
    this.#projects = projects;
    this.#limits = limits;
  }

  folderOf({ id }: Pick<Project, "id">): string {
    return join(this.#directory, id);
  }

  async usedBy(ownerId: string): Promise<number> {
    const sizes = this.#projects.of(ownerId).map((project) => measure(this.folderOf(project)));
    return sum(await Promise.all(sizes));
  }

  /** Refuses if a file of `size` at `path`, with its new folders, would not fit in place of `from`. */
  admitFile(project: Project, path: string, size: number, from = path): Promise<void> {
    return this.#accountOf(project.ownerId).turns.take(async () => {
      const find = (each: string) => lstatIfPresent(join(this.folderOf(project), each));
      const old = await find(from);
      let growth = onDisk(size) - (old ? onDisk(old.size) : 0);
      for (let at = dirname(path); at !== "." && !(await find(at)); at = dirname(at)) {
        growth += blockBytes;
      }
      if (growth > 0) await this.#charge(project.ownerId, growth);
    });
  }

  /** A lesson has one project, so asking for it again gives the first. */
  create(wanted: Pick<Project, "ownerId" | "name" | "lesson">, files: NewFiles): Promise<Project> {
    const { ownerId, lesson } = wanted;
    return this.#accountOf(ownerId).turns.take(async () => {
      const alike = this.#projects.of(ownerId).filter((each) => each.lesson === lesson);
      if (lesson !== null && alike[0]) return alike[0];
      const { projectsPerPerson } = this.#limits;
      if (alike.length >= projectsPerPerson) {
        throw new Refusal(413, `You may have ${projectsPerPerson} projects. Delete one first.`);
      }
      const sizes = [...files.values()].map((content) => onDisk(Buffer.byteLength(content)));
      const folders = 1 + countFolders([...files.keys()]);
      await this.#charge(ownerId, sum(sizes) + folders * blockBytes);
      const project = { ...wanted, id: newId(), savedAt: Date.now() };
      // The folder first, so that a crash never leaves a row without one.
      await createFolder(this.folderOf(project), files);
      try {
        this.#projects.add(project);
      } catch (error) {
        await this.erase(project);
        throw error;
      }
      return project;
    });
  }

  erase(project: Project): Promise<void> {
    return rm(this.folderOf(project), { recursive: true, force: true, maxRetries: 3 });
  }

  #accountOf(ownerId: string) {
    const account = this.#accounts.get(ownerId) ?? { turns: new Turns(), atMost: Infinity };
    this.#accounts.set(ownerId, account);
    return account;
  }

  async #charge(ownerId: string, bytes: number): Promise<void> {
    const account = this.#accountOf(ownerId);
    const { bytesPerPerson } = this.#limits;
    if (account.atMost + bytes > bytesPerPerson) account.atMost = await this.usedBy(ownerId);
    if (account.atMost + bytes > bytesPerPerson) {
      const limit = mebibytes(bytesPerPerson);
      throw new Refusal(413, `Your projects may total ${limit}. Delete a file or a project first.`);
    }
    account.atMost += bytes;
  }
}
