import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import type { BuildRequest } from "../build-types.ts";
import { type Cache, writeFiles } from "../cache.ts";
import type { JobResult, Runner, Step } from "../runners/runner.ts";

/** All that decides a job's output. Its steps name other entries, whose names are their hashes. */
export interface Recipe {
  files?: Record<string, string | Uint8Array>;
  reads: Entry[];
  steps: Step[];
}

export interface Task extends Recipe {
  /** For people, such as "Compiling probe for wasm32". */
  title: string;
  /** Runs in the job's folder after the steps. If it throws, nothing is cached. */
  finish?: (folder: string) => Promise<void>;
  /** What to throw if the steps fail. By default that is a fault of ours. */
  explain?: (result: JobResult) => Error;
}

/** A finished folder of the cache. */
export interface Entry {
  folder: string;
  /** The same folder, as a job's steps must name it. */
  inJob: string;
}

export interface Workshop {
  runner: Runner;
  cache: Cache;
  /** Shared by all builds, so that together they run one compiler for each core. */
  limit: LimitFunction;
}

/** Part of every key. It changes when a `finish` does, which no key can see. */
const CACHE_FORMAT = 1;
const OUTPUT_FILE = "job-output.txt";

export const readEntry = ({ folder }: Entry, file: string) => readFile(join(folder, file));

/** What the entry's steps printed: their warnings. */
export const outputOf = async (entry: Entry) => String(await readEntry(entry, OUTPUT_FILE));

/** The jobs of one build. Each runs once, and not at all if the cache has its result. */
export class Jobs {
  readonly #workshop: Workshop;
  readonly #request: Pick<BuildRequest, "signal" | "onProgress">;
  readonly #asked = new Map<string, Promise<Entry>>();
  #done = 0;
  #total = 0;

  constructor(workshop: Workshop, request: Pick<BuildRequest, "signal" | "onProgress">) {
    this.#workshop = workshop;
    this.#request = request;
  }

  get toolchainPrefix(): string {
    return this.#workshop.runner.toolchainPrefix;
  }

  make(task: Task): Promise<Entry> {
    const { cache, runner } = this.#workshop;
    const folder = cache.folderFor([CACHE_FORMAT, runner.toolchainId, task.files, task.steps]);
    const entry = this.#asked.get(folder) ?? this.#findOrRun(task, folder);
    this.#asked.set(folder, entry);
    return entry;
  }

  async #findOrRun(task: Task, folder: string): Promise<Entry> {
    const { cache, runner, limit } = this.#workshop;
    this.#request.signal?.throwIfAborted();
    if (!(await cache.has(folder))) {
      this.#total++;
      await limit(async () => {
        this.#request.signal?.throwIfAborted();
        if (await cache.has(folder)) return; // Another build made it while this one queued.
        this.#request.onProgress?.({ message: task.title, done: this.#done, total: this.#total });
        await cache.add(folder, (scratch) => this.#run(task, scratch));
      });
      this.#done++;
    }
    return { folder, inJob: runner.pathInJob(folder) };
  }

  async #run(task: Task, directory: string): Promise<void> {
    const { steps, files = {} } = task;
    await writeFiles(directory, Object.entries(files));
    if (steps.length === 0) return;
    const reads = task.reads.map(({ folder }) => folder);
    const { signal } = this.#request;
    const result = await this.#workshop.runner.run({ directory, reads, steps, signal });
    if (!result.ok) {
      throw task.explain?.(result) ?? new Error(`${task.title} failed:\n${result.output}`);
    }
    await writeFile(join(directory, OUTPUT_FILE), result.output);
    await task.finish?.(directory);
  }
}
