// ELK is 1.6 MB, so this file is loaded on first use.

import Elk from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";

/** Rejects `failed` if the worker cannot be loaded, of which ELK itself says nothing. */
export function startElk() {
  const worker = new Worker(workerUrl);
  const failed = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("its worker did not load")));
  });
  return { elk: new Elk({ workerFactory: () => worker }), failed };
}
