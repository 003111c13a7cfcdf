import { setTimeout as pause } from "node:timers/promises";
import { Turns } from "@ambience/basics";
import {
  defaultLimits,
  isOver,
  type Journal,
  newJournal,
  type Progress,
  runRollout,
} from "@ambience/rollout";
import { Refusal } from "../../refusal.ts";
import { catchUp } from "../agents/orders.ts";
import type { HubContext } from "../context.ts";
import { prune } from "../records/pruning.ts";
import type { LastRollout } from "../records/records.ts";
import { AgentFleet } from "./agent-fleet.ts";
import { settleOn } from "./assigning.ts";
import { blockersOf } from "./blockers.ts";
import type { Prepared } from "./previews.ts";

/** After a fault of the hub's own, such as a full disk. */
const retryMillis = 5000;

/** Runs one rollout at a time, with its journal in the ledger. */
export class Rollouts {
  /** Of the one that this hub is running. It has more than the journal does. */
  progress: Progress | undefined;
  readonly #hub: HubContext;
  /** Starting and ending take turns, so that nothing is pruned while a release is being added. */
  readonly #turns = new Turns();
  #cancel = new AbortController();
  #driving: Promise<void> = Promise.resolve();

  constructor(hub: HubContext) {
    this.#hub = hub;
  }

  /** Goes on with what an earlier hub left. */
  resume(): void {
    const { running } = this.#hub.records;
    if (running) this.#driving = this.#drive(running);
  }

  /** Once this resolves, the rollout outlasts the hub. */
  start(find: () => Prepared, settleMicros = defaultLimits.settleMicros): Promise<void> {
    return this.#turns.take(async () => {
      const prepared = find();
      const { records } = this.#hub;
      const blockers = blockersOf(records, prepared.draft.plan, prepared.rollout.preview);
      if (blockers.length > 0) throw new Refusal(409, blockers.map(({ text }) => text).join("\n"));
      if (prepared.isEmpty) throw new Refusal(409, "The field runs this already.");
      await this.#record(prepared, settleMicros);
      this.#cancel = new AbortController();
      this.progress = undefined;
      this.resume();
      this.#hub.news.tell();
    });
  }

  /** Resolves once the journal says so. */
  async cancel(): Promise<void> {
    const { records, news, signal } = this.#hub;
    const { running } = records;
    if (!running) throw new Refusal(409, "No rollout is running.");
    this.#cancel.abort();
    await news.until(() => running.journal.state !== "rolling-out", retryMillis, signal);
    if (running.journal.state === "finished") {
      throw new Refusal(409, `Release ${running.to} was rolled out before it could be cancelled.`);
    }
  }

  /** After the hub's signal has aborted. */
  async halted(): Promise<void> {
    await this.#turns.take(async () => {});
    await this.#driving;
  }

  async #record(prepared: Prepared, settleMicros: number): Promise<void> {
    const { id, from, draft, isReturn, rollout, bridges } = prepared;
    const { records, authority } = this.#hub;
    const to = draft.number;
    const release = isReturn
      ? await records.release(to)
      : await records.releases.add(draft, authority.signer);
    for (const { bytes } of bridges) await records.objects.put(bytes.image);
    const steps = await records.objects.putJson(rollout);
    const journal = newJournal(id, Date.now() * 1000);
    await records.ledger.update(({ lastNumber, releases }) => ({
      lastNumber: Math.max(lastNumber, to),
      releases: isReturn ? releases : [...releases, { number: to, outcome: journal.state }],
      rollout: { from: from?.number, to, steps, journal, settleMicros },
    }));
    records.sound.set(to, release);
    records.last = { from: from?.number, to, rollout, journal, settleMicros };
    await catchUp(records);
    this.#hub.forAgents.tell();
  }

  async #drive(run: LastRollout): Promise<void> {
    const { records, news, signal } = this.#hub;
    while (!isOver(run.journal) && !signal.aborted) {
      await runRollout({
        rollout: run.rollout,
        journal: run.journal,
        fleet: new AgentFleet(this.#hub, run),
        save: (journal) => this.#turns.take(() => this.#save(run, journal)),
        onProgress: (progress) => {
          this.progress = progress;
          news.tell();
        },
        cancel: this.#cancel.signal,
        halt: signal,
        limits: { settleMicros: run.settleMicros },
      }).catch(async ({ message }: Error) => {
        if (signal.aborted) return;
        records.problems.add(`The rollout is held up, and the hub keeps trying: ${message}`);
        news.tell();
        await pause(retryMillis, undefined, { signal }).catch(() => {});
      });
    }
  }

  async #save(run: LastRollout, journal: Journal): Promise<void> {
    const { records } = this.#hub;
    const reached = journal.state === "finished" ? run.to : run.from;
    // First, so that a hub which is killed in between does it again.
    if (isOver(journal)) {
      await settleOn(this.#hub, reached === undefined ? undefined : await records.release(reached));
      await records.hearing.save();
    }
    await records.ledger.update(({ current, releases, rollout }) => ({
      current: isOver(journal) ? reached : current,
      releases: releases.map((each) =>
        each.number === run.to ? { ...each, outcome: journal.state } : each,
      ),
      rollout: rollout && { ...rollout, journal },
    }));
    run.journal = journal;
    if (isOver(journal)) {
      await prune(records)
        .then(() => records.check())
        .catch(records.noteProblem);
    }
    this.#hub.news.tell();
  }
}
