import { type Remote, wrap } from "comlink";
import type { Host } from "./worker/host.ts";

/** A worker that takes longer than this to stop its cluster is stuck in a service's loop. */
const stopMillis = 500;
const failure = "The simulator has failed. Build again, or reload the page.";

interface Thread {
  worker: Worker;
  host: Remote<Host>;
  /** Rejects what is still being asked of a worker when it is terminated. */
  requests: Set<(error: Error) => void>;
  isUsed: boolean;
}

/** The worker that runs clusters. It is kept from one to the next, so a restart costs no start-up. */
class ClusterWorker {
  onFailure: (message: string) => void = () => {};
  /** Absent from when one is discarded until the next request. */
  #thread: Thread | undefined = this.#spawn();

  ask<T>(request: (host: Remote<Host>) => Promise<T>): Promise<T> {
    this.#thread ??= this.#spawn();
    this.#thread.isUsed = true;
    const { host, requests } = this.#thread;
    return new Promise((resolve, reject) => {
      requests.add(reject);
      request(host)
        .then(resolve, reject)
        .finally(() => requests.delete(reject));
    });
  }

  /** Stops the cluster, by force if need be. The worker is then ready for another. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    // One that has been asked nothing may be slow only because it is still loading.
    if (!thread?.isUsed) return;
    const force = setTimeout(() => this.#discard(thread, "The cluster was stopped."), stopMillis);
    await this.ask((host) => host.stop()).catch(() => {});
    clearTimeout(force);
  }

  #discard(thread: Thread, why: string): void {
    if (thread !== this.#thread) return;
    thread.worker.terminate();
    this.#thread = undefined;
    for (const reject of thread.requests) reject(new Error(why));
  }

  #spawn(): Thread {
    const worker = new Worker(new URL("./worker/host.ts", import.meta.url), {
      type: "module",
      name: location.pathname,
    });
    const thread: Thread = { worker, host: wrap<Host>(worker), requests: new Set(), isUsed: false };
    // One that did not load would never answer.
    worker.onerror = () => {
      this.#discard(thread, failure);
      this.onFailure(failure);
    };
    return thread;
  }
}

export const worker = new ClusterWorker();
