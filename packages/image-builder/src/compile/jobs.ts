import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { memoize } from "@ambience/lidl-lang";
import type { BuildRequest } from "../build-types.ts";
import { sha256, writeFiles } from "../cache.ts";
import type { BuildLimits } from "../limits.ts";
import type { Ticket } from "../queue/fair-queue.ts";
import { JobLost } from "../queue/job-lost.ts";
import type { Workshop } from "../queue/workshop.ts";
import type { JobResult, Step } from "../runners/runner.ts";
import { Allowance } from "./allowance.ts";
import { whyStopped } from "./stopped-steps.ts";

/** All that decides a job's output. Its steps name other entries, whose names are their hashes. */
interface Recipe {
  files?: Record<string, string | Uint8Array>;
  reads: Entry[];
  steps: Step[];
}

export interface Task extends Recipe {
  /** For people, such as "Compiling probe for wasm32". */
  title: string;
  /** Runs in the job's folder after the steps. If it throws, nothing is cached. */
  finish?: (folder: string) => Promise<void>;
  /** What to throw if the steps fail. A task without it has only our own code, and may take longer. */
  explain?: (result: JobResult) => Error;
}

/** A finished folder of the cache. */
export interface Entry {
  folder: string;
  /** The same folder, as a job's steps must name it. */
  inJob: string;
}

/** Part of every key. It changes when a `finish` does, which no key can see. */
const CACHE_FORMAT = 1;
const OUTPUT_FILE = "job-output.txt";
const ATTEMPTS = 3;

export const readEntry = ({ folder }: Entry, file: string) => readFile(join(folder, file));

export const sizeIn = async ({ folder }: Entry, file: string) =>
  (await stat(join(folder, file))).size;

/** What the entry's steps printed: their warnings. */
export const outputOf = async (entry: Entry) => String(await readEntry(entry, OUTPUT_FILE));

type Request = Pick<BuildRequest, "tenant" | "onProgress"> & { signal: AbortSignal };

/** Leaves the cache's scratch folder, so that nothing is kept. */
class StepsFailed extends Error {
  readonly result: JobResult;

  constructor(result: JobResult) {
    super(result.output);
    this.result = result;
  }
}

/** The jobs of one build. Each runs once, and not at all if the cache has its result. */
export class Jobs {
  readonly limits: BuildLimits;
  readonly allowance: Allowance;
  readonly #workshop: Workshop;
  readonly #request: Request;
  readonly #ticket: Ticket;
  readonly #asked = new Map<string, Promise<Entry>>();
  #done = 0;
  #total = 0;

  /** It has a place in the line until it is closed. */
  constructor(workshop: Workshop, request: Request) {
    this.#workshop = workshop;
    this.#request = request;
    this.limits = workshop.limits;
    this.allowance = new Allowance(workshop.limits);
    this.#ticket = workshop.line.enter(request.tenant ?? "", (position) => {
      const lack = workshop.hasSlots ? "" : ", which has no worker";
      this.#tell(`${ordinal(position)} in the queue${lack}`);
    });
  }

  get toolchainPrefix(): string {
    return this.#workshop.runner.toolchainPrefix;
  }

  close(): void {
    this.#ticket.close();
  }

  make(task: Task): Promise<Entry> {
    const { cache, runner } = this.#workshop;
    const files = task.files && digestOf(task.files);
    const folder = cache.folderFor([CACHE_FORMAT, runner.toolchainId, files, task.steps]);
    const entry = this.#asked.get(folder) ?? this.#findOrRun(task, folder);
    this.#asked.set(folder, entry);
    return entry;
  }

  async #findOrRun(task: Task, folder: string): Promise<Entry> {
    const { cache, runner } = this.#workshop;
    this.#request.signal.throwIfAborted();
    if (!(await cache.has(folder))) {
      this.#total++;
      const failure = await this.#runInTurn(task, folder);
      if (failure) {
        throw task.explain?.(failure) ?? this.#ownFailure(task, failure);
      }
      this.#done++;
    }
    return { folder, inJob: runner.pathInJob(folder) };
  }

  /** Of a job on our own sources. On a busy machine it can meet a limit, and then prints nothing. */
  #ownFailure({ title }: Task, failure: JobResult): Error {
    const what = failure.stopped ? whyStopped(failure, this.limits).what : "failed";
    const advice = "The machine may be too busy. Building again keeps what is done.";
    const detail = failure.stopped === "timeout" ? advice : failure.output;
    return new Error(`${title} ${what}:\n${detail}`);
  }

  async #runInTurn(task: Task, folder: string): Promise<JobResult | undefined> {
    const { signal } = this.#request;
    const asker = { ticket: this.#ticket, signal, onStart: () => this.#tell(task.title) };
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#workshop.merged.run(folder, asker, (wanted) =>
          this.#run(task, folder, wanted, attempt > 1),
        );
      } catch (error) {
        if (!(error instanceof JobLost) || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Other builds may wait for it too, and this one may be gone before it ends. */
  async #run(task: Task, folder: string, signal: AbortSignal, wasLost: boolean) {
    const { steps, files = {} } = task;
    const { cache } = this.#workshop;
    if (await cache.has(folder)) return undefined; // It was made while this one queued.
    const fill = async (directory: string) => {
      await writeFiles(directory, Object.entries(files));
      if (steps.length === 0) return;
      const reads = task.reads.map((entry) => entry.folder);
      const stepSeconds = task.explain && this.limits.stepSeconds;
      const job = { directory, reads, steps, stepSeconds, signal };
      const result = await this.#workshop.run(job, wasLost);
      if (!result.ok) throw new StepsFailed(result);
      await writeFile(join(directory, OUTPUT_FILE), result.output);
      await task.finish?.(directory);
    };
    try {
      return void (await cache.add(folder, fill));
    } catch (error) {
      if (error instanceof StepsFailed) return error.result;
      throw error;
    }
  }

  #tell(message: string): void {
    this.#request.onProgress?.({ message, done: this.#done, total: this.#total });
  }
}

/** The kernel's sources are the same object in every build, and are hashed once. */
const digestOf = memoize((files: NonNullable<Recipe["files"]>) =>
  sha256(JSON.stringify(Object.entries(files).map(([path, content]) => [path, sha256(content)]))),
);

const suffixes: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ordinalRules = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (number: number) => `${number}${suffixes[ordinalRules.select(number)] ?? "th"}`;
