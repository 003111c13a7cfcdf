import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { counted, sum } from "@ambience/basics";
import { Queue, QueueEvents } from "bullmq";
import type { JobLimits } from "../limits.ts";
import type { Job, JobResult } from "../runners/runner.ts";
import { Connection } from "./connection.ts";
import { JobLost } from "./job-lost.ts";
import { pack, unpack } from "./parcel.ts";
import { answer, dialectOf, KEPT_MS, keys, type Member, PREFIX, SILENCE_MS } from "./protocol.ts";

interface Options {
  toolchain: string;
  limits: JobLimits;
  onNotice(message: string): void;
  onSlots(slots: number): void;
}

interface Awaited {
  resolve(returned: unknown): void;
  reject(reason: unknown): void;
}

const KEPT_EVENTS = 200;

/**
 * The lab's end of BullMQ. The lab hands over only as many jobs as the workers have slots, so the
 * order of jobs stays its own.
 */
export class RemoteWorkers {
  slots = 0;
  readonly #connection: Connection;
  readonly #options: Options;
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  readonly #awaited = new Map<string, Awaited>();
  readonly #uploads = new Map<string, Promise<void>>();

  static async connect(address: string, options: Options): Promise<RemoteWorkers> {
    const connection = await Connection.open(address);
    const workers = new RemoteWorkers(connection, options);
    const self = { role: "lab", dialect: dialectOf(options.toolchain), slots: 0 } as const;
    await connection.attend(self, options.onNotice, (members) => workers.#count(members));
    return workers;
  }

  private constructor(connection: Connection, options: Options) {
    this.#connection = connection;
    this.#options = options;
    const name = dialectOf(options.toolchain);
    this.#queue = new Queue(name, {
      connection: connection.redis,
      prefix: PREFIX,
      streams: { events: { maxLen: KEPT_EVENTS } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.#events = new QueueEvents(name, {
      connection: connection.patientClient(),
      prefix: PREFIX,
      // From the start, or a job that ends before the first read would be missed.
      lastEventId: "0-0",
    });
    this.#queue.on("error", () => {});
    this.#events.on("error", () => {});
    this.#events.on("completed", ({ jobId, returnvalue }) =>
      this.#awaited.get(jobId)?.resolve(returnvalue),
    );
    this.#events.on("failed", ({ jobId, failedReason }) =>
      this.#awaited.get(jobId)?.reject(new Error(failedReason)),
    );
  }

  get hasFreeSlot(): boolean {
    return this.#awaited.size < this.slots;
  }

  /** As a runner would, leaving what the job wrote in its folder. Otherwise it throws `JobLost`. */
  async run(job: Job): Promise<JobResult> {
    job.signal?.throwIfAborted();
    const id = randomUUID();
    const returned = new Promise((resolve, reject) => this.#awaited.set(id, { resolve, reject }));
    const giveUp = () => this.#awaited.get(id)?.reject(new Error("no worker answered in time"));
    // Enough for one worker to die late in the job, and another to do all of it.
    const timer = setTimeout(giveUp, 2 * (this.#options.limits.timeMs + SILENCE_MS));
    job.signal?.addEventListener("abort", giveUp);
    const { redis } = this.#connection;
    try {
      const [value] = await Promise.all([returned, this.#send(id, job)]);
      const result = answer.parse(value);
      if (!result.ok) return result;
      const parcel = await redis.getBuffer(keys.output(id));
      if (!parcel) throw new Error("its result is gone from the queue");
      await unpack(parcel, job.directory);
      return result;
    } catch (error) {
      job.signal?.throwIfAborted();
      const message = `A job was lost on its way to or from a worker: ${this.#connection.explain(error)}`;
      this.#options.onNotice(message);
      throw new JobLost(message);
    } finally {
      clearTimeout(timer);
      job.signal?.removeEventListener("abort", giveUp);
      this.#awaited.delete(id);
      redis.del(keys.input(id), keys.output(id)).catch(() => {});
    }
  }

  async close(): Promise<void> {
    await this.#connection.leave();
    await Promise.allSettled([this.#events.close(), this.#queue.close()]);
    this.#connection.close();
  }

  async #send(id: string, { directory, reads, steps, stepSeconds }: Job): Promise<void> {
    const [input] = await Promise.all([pack(directory), ...reads.map((it) => this.#offer(it))]);
    if (!this.#awaited.has(id)) return;
    const { limits } = this.#options;
    const order = { reads: reads.map((it) => basename(it)), steps, stepSeconds, limits };
    await Promise.all([
      this.#connection.redis.set(keys.input(id), input, "PX", KEPT_MS),
      this.#queue.add("job", order, { jobId: id }),
    ]);
  }

  /** Puts an entry of the cache in Redis, unless it is there or on its way. */
  #offer(folder: string): Promise<void> {
    const { redis } = this.#connection;
    const key = keys.entry(basename(folder));
    const upload = async () => {
      if (await redis.pexpire(key, KEPT_MS)) return;
      await redis.set(key, await pack(folder), "PX", KEPT_MS);
    };
    const uploading = this.#uploads.get(key) ?? upload().finally(() => this.#uploads.delete(key));
    this.#uploads.set(key, uploading);
    return uploading;
  }

  #count(members: Member[] | undefined): void {
    const slots = sum((members ?? []).map((member) => member.slots));
    if (slots !== this.slots) {
      this.slots = slots;
      this.#options.onSlots(slots);
      this.#options.onNotice(`Workers now run ${counted(slots, "job")} at once.`);
    }
    // While any worker is left, BullMQ passes a dead one's jobs on to it.
    if (slots > 0) return;
    const reason = new Error(members ? "no worker is left" : "the queue does not answer");
    for (const { reject } of this.#awaited.values()) reject(reason);
  }
}
