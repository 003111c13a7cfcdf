// A forecast reads and plans the whole manifest several times. In a large one that takes many
// frames, so a worker does it while the drag goes on.

import type { ManifestEdit } from "@ambience/manifest-model";
import { type Remote, wrap } from "comlink";
import type { Forecast, forecast } from "../../project/forecast.ts";
import { useProject } from "../../project/project.ts";

interface Question {
  edits: ManifestEdit[];
  answer(forecast: Forecast): void;
}

/** A pointer that only passes over a box asks nothing. */
const restMillis = 60;

let worker: Remote<typeof forecast> | undefined;
let waiting: Question | undefined;
let isBusy = false;
let resting: ReturnType<typeof setTimeout> | undefined;

/** Loading takes a moment, which is best spent before the first question. */
export function startForecaster(): Remote<typeof forecast> {
  worker ??= wrap<typeof forecast>(
    new Worker(new URL("./forecast-worker.ts", import.meta.url), {
      type: "module",
      name: location.pathname,
    }),
  );
  return worker;
}

/** A question that is still waiting when the next one comes gets no answer. */
export function askForecast(edits: ManifestEdit[], answer: Question["answer"]): void {
  waiting = undefined;
  clearTimeout(resting);
  resting = setTimeout(() => {
    waiting = { edits, answer };
    if (!isBusy) void work();
  }, restMillis);
}

async function work(): Promise<void> {
  isBusy = true;
  try {
    while (waiting) {
      const { edits, answer } = waiting;
      waiting = undefined;
      const { sources: files, deployment } = useProject.getState();
      answer(await startForecaster()({ files, deployment }, edits));
    }
  } finally {
    isBusy = false;
  }
}
