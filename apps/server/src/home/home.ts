import { mkdir, realpath, rename } from "node:fs/promises";
import { join } from "node:path";
import { Turns } from "@ambience/basics";
import type { HomeListing, NewProject } from "@ambience/studio-api";
import { createFolder, type NewFiles } from "../project/create.ts";
import { lstatIfPresent } from "../project/disk.ts";
import { projectsIn } from "../project/listing.ts";
import { templateFiles } from "../project/templates.ts";
import { Refusal } from "../refusal.ts";
import { cardOf, exampleCards } from "./cards.ts";

const addressOf = (name: string) => `/projects/${encodeURIComponent(name)}/`;

/** The folder of the user's projects, and the one project that the server was started on. */
export class Home {
  readonly #directory: string;
  readonly #firstRoot: string;
  readonly #turns = new Turns();

  constructor(directory: string, firstRoot: string) {
    this.#directory = directory;
    this.#firstRoot = firstRoot;
  }

  /** The folder of the project with this name, if there is one. */
  async find(name: string): Promise<string | undefined> {
    const isKnown = (await projectsIn(this.#directory)).includes(name);
    return isKnown ? realpath(join(this.#directory, name)) : undefined;
  }

  async list(): Promise<HomeListing> {
    const projects = [
      { ...(await cardOf(this.#firstRoot)), address: "/", directory: this.#firstRoot },
    ];
    for (const name of await projectsIn(this.#directory)) {
      const directory = await realpath(join(this.#directory, name));
      if (directory === this.#firstRoot) continue;
      projects.push({ ...(await cardOf(directory)), address: addressOf(name), directory });
    }
    return { directory: this.#directory, projects, examples: await exampleCards() };
  }

  async create(name: string, example?: string): Promise<NewProject> {
    await this.#make(name, await templateFiles(example));
    return { address: addressOf(name), skipped: [] };
  }

  async import(name: string, zip: Uint8Array): Promise<NewProject> {
    const { unzipFolder } = await import("../project/zip.ts");
    const { files, skipped } = await unzipFolder(zip);
    await this.#make(name, files);
    return { address: addressOf(name), skipped };
  }

  /** Moves a project into `.removed`, with its keys and history, once `release` has let go of it. */
  async remove(name: string, release: (root: string) => Promise<void>): Promise<void> {
    const root = await this.find(name);
    if (root === undefined) throw new Refusal(404, `There is no project ${JSON.stringify(name)}.`);
    if (root === this.#firstRoot) {
      throw new Refusal(422, "The studio was started on this project, so it cannot be removed.");
    }
    await release(root);
    const removed = join(this.#directory, ".removed");
    await mkdir(removed, { recursive: true });
    await rename(root, join(removed, `${name}-${Date.now()}`));
  }

  #make(name: string, files: NewFiles): Promise<void> {
    return this.#turns.take(async () => {
      const folder = join(this.#directory, name);
      if (await lstatIfPresent(folder)) {
        throw new Refusal(422, `There is already a project named ${name}.`);
      }
      await createFolder(folder, files);
    });
  }
}
