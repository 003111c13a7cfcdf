import { Turns } from "@ambience/basics";
import type { ProjectFolder } from "../project/index.ts";
import { Refusal } from "../refusal.ts";
import { HubClient } from "./control/client.ts";
import { type RunningHub, startHub } from "./control/server.ts";
import { readField } from "./control/watching.ts";
import type { HubOptions } from "./hub.ts";

/** The hubs that the studio's server runs. Each outlasts its project's tabs, as its agents do. */
export class Hubs {
  readonly #running = new Map<string, RunningHub>();
  readonly #failures = new Map<string, string>();
  readonly #optionsFor: (root: string) => HubOptions;
  readonly #turns = new Turns();
  #isClosed = false;

  constructor(optionsFor: (root: string) => HubOptions) {
    this.#optionsFor = optionsFor;
  }

  /** The project's hub. If no process is that, this one becomes it. */
  reach(folder: ProjectFolder): Promise<HubClient> {
    return this.#turns.take(async () => {
      const found = (await HubClient.find(folder.root)) ?? (await this.#start(folder));
      if (!found) throw new Refusal(409, this.failureOf(folder.root) ?? "The studio has stopped.");
      this.#failures.delete(folder.root);
      return found;
    });
  }

  /** A failure is kept for the page to show. */
  async reachIfEnrolled(folder: ProjectFolder): Promise<void> {
    const { agents } = await readField(folder.root).catch(() => ({ agents: [] }));
    if (agents.length > 0) await this.reach(folder).catch(() => {});
  }

  /** What its agents dial, if its hub is in this process. */
  urlOf(root: string): string | undefined {
    return this.#running.get(root)?.hub.address.url;
  }

  /** Why its hub did not start. */
  failureOf(root: string): string | undefined {
    return this.#failures.get(root);
  }

  close(root: string): Promise<void> {
    return this.#turns.take(async () => {
      await this.#running.get(root)?.close();
      this.#running.delete(root);
    });
  }

  async closeAll(): Promise<void> {
    this.#isClosed = true;
    await this.#turns.take(async () => {});
    for (const root of this.#running.keys()) await this.close(root);
  }

  async #start(folder: ProjectFolder): Promise<HubClient | undefined> {
    const { root } = folder;
    if (this.#isClosed) return undefined;
    try {
      await this.#running.get(root)?.close();
      this.#running.set(root, await startHub(folder, this.#optionsFor(root)));
    } catch (error) {
      this.#failures.set(root, (error as Error).message);
    }
    // Another process may have been quicker.
    return HubClient.find(root);
  }
}
