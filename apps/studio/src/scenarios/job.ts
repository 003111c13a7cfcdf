// Tests and comparisons run one at a time, each in a worker of its own: a tab has few wasm memories.

import { messageOf } from "@ambience/basics";
import { proxy, type Remote, wrap } from "comlink";
import { create } from "zustand";
import { saveForBuilding } from "../run/builds.ts";
import type { Runner } from "./worker.ts";

export type JobKind = "tests" | "comparison";

interface Job {
  kind: JobKind;
  activity: string;
}

export const useJob = create<{ job?: Job }>(() => ({}));

/** Nothing that it was given is called once the job has ended. */
type Listen = <Args extends unknown[]>(
  listener: (...args: Args) => void,
) => (...args: Args) => void;

type Work = (
  runner: Remote<Runner>,
  tell: (activity: string) => void,
  listen: Listen,
) => Promise<void>;

let end: (() => void) | undefined;

/** Ending the worker stops even a scenario that would never end. */
export function stopJob(): void {
  end?.();
}

/** Stops any other job. `onFailure` hears why this one could not go on. */
export function startJob(kind: JobKind, work: Work, onFailure: (message: string) => void): void {
  stopJob();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), {
    type: "module",
    name: location.pathname,
  });
  const finish = () => {
    worker.terminate();
    end = undefined;
    useJob.setState({ job: undefined });
  };
  end = finish;
  const listen: Listen = (listener) =>
    proxy((...args) => {
      if (end === finish) listener(...args);
    });
  const tell = listen((activity: string) => useJob.setState({ job: { kind, activity } }));
  const fail = listen((message: string) => {
    finish();
    onFailure(message);
  });

  async function run(): Promise<void> {
    await saveForBuilding();
    await work(wrap<Runner>(worker), tell, listen);
  }

  worker.onerror = () => fail("The simulator could not be loaded. Is the studio's server running?");
  tell("Building");
  run().then(listen(finish), (error) => fail(messageOf(error)));
}

/** What the job is doing, while one of this kind runs. */
export function useActivity(kind: JobKind): string | undefined {
  return useJob(({ job }) => (job?.kind === kind ? job.activity : undefined));
}
