import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cacheDirectory, type SetupOptions } from "@ambience/toolchain";
import { Worker } from "bullmq";
import { Cache } from "../cache.ts";
import { labLimits } from "../limits.ts";
import { bubblewrapRunner } from "../runners/bubblewrap-runner.ts";
import type { JobResult } from "../runners/runner.ts";
import { openSandbox } from "../sandbox/open-sandbox.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { Connection } from "./connection.ts";
import { filesIn, pack, unpack } from "./parcel.ts";
import { BEAT_MS, dialectOf, KEPT_MS, keys, order, PREFIX, SILENCE_MS } from "./protocol.ts";

export interface WorkerOptions extends SetupOptions {
  /** A `redis://` or `rediss://` address. */
  queue: string;
  /** At once. By default one for each core. */
  jobs?: number | undefined;
  /** By default `worker` in the user's cache. */
  cacheDirectory?: string | undefined;
  onNotice(message: string): void;
}

/** Runs labs' jobs in the sandbox. All that it needs comes through the queue. */
export class BuildWorker {
  readonly slots: number;
  readonly #sandbox: Sandbox;
  readonly #connection: Connection;
  readonly #cache: Cache;
  readonly #worker: Worker;
  readonly #onNotice: WorkerOptions["onNotice"];
  readonly #running = new Map<string, AbortController>();

  /** Throws a `SetupError` if the sandbox or the queue cannot be had. */
  static async start(options: WorkerOptions): Promise<BuildWorker> {
    const directory = options.cacheDirectory ?? join(cacheDirectory(), "worker");
    const cache = new Cache(directory, labLimits.cacheBytes);
    const connection = await Connection.open(options.queue);
    try {
      const [sandbox] = await Promise.all([openSandbox(options), cache.prune()]);
      const dialect = dialectOf(bubblewrapRunner(sandbox, directory).toolchainId);
      const worker = new BuildWorker(sandbox, connection, cache, dialect, options);
      const self = { role: "worker", dialect, slots: worker.slots } as const;
      await connection.attend(self, options.onNotice, () => worker.#dropUnwanted());
      return worker;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private constructor(
    sandbox: Sandbox,
    connection: Connection,
    cache: Cache,
    dialect: string,
    { jobs = availableParallelism(), onNotice }: WorkerOptions,
  ) {
    this.slots = jobs;
    this.#sandbox = sandbox;
    this.#connection = connection;
    this.#cache = cache;
    this.#onNotice = onNotice;
    this.#worker = new Worker(dialect, ({ id = "", data }) => this.#take(id, data), {
      connection: connection.patientClient(),
      prefix: PREFIX,
      // A lab lends a slow job's slot to another.
      concurrency: 2 * jobs,
      lockDuration: SILENCE_MS,
      stalledInterval: 2 * BEAT_MS,
      runRetryDelay: BEAT_MS,
    });
    this.#worker.on("error", () => {});
  }

  /** The address without its secrets. */
  get queueName(): string {
    return this.#connection.name;
  }

  /** Finishes the jobs that it has begun, if their results can be delivered. */
  async close(): Promise<void> {
    await this.#connection.leave();
    const isCutOff = this.#connection.redis.status !== "ready";
    if (isCutOff) for (const job of this.#running.values()) job.abort();
    await this.#worker.close(isCutOff);
    this.#connection.close();
    await this.#cache.settled();
  }

  async #take(id: string, data: unknown): Promise<JobResult> {
    await mkdir(this.#cache.directory, { recursive: true });
    const directory = await mkdtemp(join(this.#cache.directory, "scratch-"));
    const cancel = new AbortController();
    this.#running.set(id, cancel);
    try {
      const result = await this.#run(id, data, directory, cancel.signal);
      this.#onNotice(`Job ${id} ${result.ok ? "is done" : "has errors"}.`);
      return result;
    } catch (error) {
      const reason = this.#connection.explain(error);
      this.#onNotice(`Job ${id} is dropped: ${reason}.`);
      throw new Error(reason);
    } finally {
      this.#running.delete(id);
      await rm(directory, { recursive: true, force: true });
    }
  }

  async #run(id: string, data: unknown, directory: string, signal: AbortSignal) {
    const { steps, stepSeconds, limits, reads: names } = order.parse(data);
    this.#onNotice(`Job ${id} begins: ${steps[0]?.[0]}.`);
    await this.#fetch(keys.input(id), directory);
    const given = await filesIn(directory);
    const reads = await Promise.all(names.map((name) => this.#entry(name)));
    const runner = bubblewrapRunner(this.#sandbox, this.#cache.directory, limits);
    const result = await runner.run({ directory, reads, steps, stepSeconds, signal });
    if (result.ok) {
      const parcel = await pack(directory, given);
      await this.#connection.redis.set(keys.output(id), parcel, "PX", KEPT_MS);
    }
    return result;
  }

  async #entry(name: string): Promise<string> {
    const folder = join(this.#cache.directory, name);
    if (!(await this.#cache.has(folder))) {
      await this.#cache.add(folder, (scratch) => this.#fetch(keys.entry(name), scratch));
    }
    return folder;
  }

  async #fetch(key: string, folder: string): Promise<void> {
    const parcel = await this.#connection.redis.getBuffer(key);
    if (!parcel) throw new Error("its files are no longer in the queue");
    await unpack(parcel, folder);
  }

  #dropUnwanted(): void {
    for (const [id, job] of this.#running) {
      this.#connection.redis.exists(keys.input(id)).then(
        (isWanted) => isWanted || job.abort(new Error("the lab no longer wants it")),
        () => {},
      );
    }
  }
}
