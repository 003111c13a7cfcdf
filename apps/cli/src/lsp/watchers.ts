import { relative } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { slashed } from "../arguments/paths.ts";
import type { Unit } from "./workspace.ts";

const inProject = /^(deployment[^/]*\.yaml$|(interfaces|services|tests|pictures)(\/|$))/;
const besideLidl = /^(deployment[^/]*\.yaml|[^/]+\.lidl)$/;

/** Watches the disk itself, since not every editor offers to. */
export class Watchers {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onChange: () => void;
  readonly #onError: (error: unknown) => void;

  constructor(onChange: () => void, onError: (error: unknown) => void) {
    this.#onChange = onChange;
    this.#onError = onError;
  }

  /** Stops watching what none of `units` needs. */
  follow(units: Unit[]): void {
    const wanted = units.flatMap(({ root, folders }) =>
      root === undefined
        ? folders.map((folder) => ({ key: `folder ${folder}`, folder, matters: besideLidl }))
        : [{ key: `project ${root}`, folder: root, matters: inProject }],
    );
    for (const [key, watcher] of this.#watchers) {
      if (wanted.some((each) => each.key === key)) continue;
      watcher.close().catch(this.#onError);
      this.#watchers.delete(key);
    }
    for (const { key, folder, matters } of wanted) {
      if (!this.#watchers.has(key)) this.#watchers.set(key, this.#watch(folder, matters));
    }
  }

  #watch(folder: string, matters: RegExp): FSWatcher {
    const ignored = (whole: string) => {
      const path = slashed(relative(folder, whole));
      return path !== "" && !matters.test(path);
    };
    return (
      watch(folder, { ignoreInitial: true, ignored, depth: 16 })
        .on("all", this.#onChange)
        // Something may have changed before the watch began.
        .on("ready", this.#onChange)
        .on("error", this.#onError)
    );
  }
}
