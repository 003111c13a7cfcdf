// Drives a fleet through a rollout's waves, or back through them. The journal says which wave is
// under way before any of its orders is given, and giving one again is harmless. So whoever has the
// last journal can go on from there.

import { distinct, messageOf } from "@ambience/basics";
import type {
  Failure,
  Fleet,
  Journal,
  NodeProgress,
  NodeReport,
  Progress,
  Rollout,
} from "../rollout-types.ts";
import { ailingGroups, blamedCrash, type Reports } from "./crashes.ts";
import { Follower } from "./follower.ts";
import { defaultLimits, type RolloutLimits } from "./limits.ts";
import { type Errand, errandsOf, errandsSoFar, lastErrandsBack } from "./orders.ts";
import { progressOf } from "./progress.ts";

export interface RunOptions {
  rollout: Rollout;
  /** From `newJournal`, or the last that was saved. */
  journal: Journal;
  fleet: Fleet;
  /** Resolves once the journal would outlast a crash. */
  save(journal: Journal): Promise<void>;
  /** Hears of each change. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Has the rollout rolled back. */
  cancel?: AbortSignal | undefined;
  /** Leaves all as it is, to be resumed. The run rejects with the signal's reason. */
  halt?: AbortSignal | undefined;
  limits?: Partial<RolloutLimits> | undefined;
}

/** Gives the last journal, whose state is `finished` or `rolled-back`. */
export function runRollout(options: RunOptions): Promise<Journal> {
  return new Run(options).toTheEnd();
}

class Run {
  readonly #options: RunOptions;
  readonly #rollout: Rollout;
  readonly #fleet: Fleet;
  readonly #limits: RolloutLimits;
  readonly #nodes: string[];
  readonly #listeningSince: number;
  #journal: Journal;
  #shown = "";

  constructor(options: RunOptions) {
    this.#options = options;
    this.#rollout = options.rollout;
    this.#fleet = options.fleet;
    this.#limits = { ...defaultLimits, ...options.limits };
    this.#journal = options.journal;
    this.#listeningSince = options.fleet.now();
    const { waves, bystanders } = options.rollout;
    const moves = [...waves.flatMap((wave) => wave.moves), ...bystanders];
    this.#nodes = distinct(moves.map(({ node }) => node));
  }

  async toTheEnd(): Promise<Journal> {
    if (this.#journal.wave > this.#rollout.waves.length) {
      throw new Error("The journal is not of this rollout.");
    }
    if (!this.#journal.ailing) {
      await this.#note({ ailing: ailingGroups(await this.#listen([]), this.#journal) });
    }
    while (this.#journal.state === "rolling-out") await this.#advance();
    while (this.#journal.state === "rolling-back") await this.#retreat();
    return this.#journal;
  }

  async #advance(): Promise<void> {
    const { wave } = this.#journal;
    const errands = errandsOf(this.#rollout, this.#journal, wave, "out");
    const isLast = wave === this.#rollout.waves.length;
    // Whoever was killed as it saved the end may have given the nodes other orders by then.
    const due = isLast ? errandsSoFar(this.#rollout, this.#journal) : errands;
    const failure = this.#cancellation ?? (await this.#tell(due))[0] ?? (await this.#awaitHealth());
    if (failure) return this.#note({ state: "rolling-back", failure, failedInWave: wave });
    if (!isLast) return this.#note({ wave: wave + 1 });
    // The bystanders already run their images, so nothing waits for them.
    await this.#tell(errands);
    await this.#note({ state: "finished" });
  }

  /** Of every node that has been given an order, for a wave relies on all before it. */
  async #awaitHealth(): Promise<Failure | undefined> {
    const followers = this.#follow(errandsSoFar(this.#rollout, this.#journal));
    for (;;) {
      const reports = await this.#listen(followers);
      const now = this.#fleet.now();
      const allUpAt = Math.max(...followers.map(({ upSince = Infinity }) => upSince));
      const settledAt = allUpAt + this.#limits.settleMicros;
      const pending = followers.filter((each) =>
        allUpAt === Infinity
          ? each.upSince === undefined
          : now < settledAt || !each.isHeardSince(settledAt),
      );
      const from = allUpAt === Infinity ? undefined : settledAt;
      const [failure] = [
        blamedCrash(reports, this.#rollout, this.#journal, followers),
        ...followers.map(({ refusal }) => refusal),
        ...pending.map((each) => each.timeout(now, from)),
        this.#cancellation,
      ].filter((each) => each !== undefined);
      if (failure || pending.length === 0) return failure;
      this.#show(followers, ({ upSince }) => (upSince === undefined ? "working" : "settling"));
      await this.#fleet.wait(this.#limits.pollMicros);
    }
  }

  /** A stranded node is still given each order in its turn, but is not waited for. */
  async #retreat(): Promise<void> {
    const { wave, stranded } = this.#journal;
    const errands = errandsOf(this.#rollout, this.#journal, wave, "back");
    const untold = (await this.#tell(errands)).flatMap(({ node }) => node ?? []);
    const isBystanders = wave === this.#rollout.waves.length;
    const awaited = errands.filter(
      ({ order }) => !isBystanders && ![...stranded, ...untold].includes(order.node),
    );
    const lost = distinct([...stranded, ...untold, ...(await this.#awaitReturn(awaited))]);
    if (wave > 0) return this.#note({ wave: wave - 1, stranded: lost });

    const late = this.#follow(
      lastErrandsBack(this.#rollout, this.#journal).filter(({ order }) =>
        lost.includes(order.node),
      ),
    );
    await this.#listen(late);
    const stillLost = late.filter(({ hasArrived }) => !hasArrived).map(({ node }) => node);
    await this.#note({ state: "rolled-back", stranded: stillLost });
  }

  /** Gives the nodes that did not. There is nothing further to fall back on, so health is not asked. */
  async #awaitReturn(errands: Errand[]): Promise<string[]> {
    const followers = this.#follow(errands);
    for (;;) {
      await this.#listen(followers);
      const now = this.#fleet.now();
      const pending = followers.filter(({ hasArrived }) => !hasArrived);
      const isLost = (each: Follower) =>
        each.refusal || each.timeout(now) || each.isSilent(now, this.#listeningSince);
      if (pending.every(isLost)) return pending.map(({ node }) => node);
      this.#show(followers, ({ hasArrived }) => (hasArrived ? "undone" : "undoing"));
      await this.#fleet.wait(this.#limits.pollMicros);
    }
  }

  #follow(errands: Errand[]): Follower[] {
    return errands.map((errand) => new Follower(errand, this.#limits, this.#fleet.now()));
  }

  /** Gives a failure for each order that the fleet could not pass on. */
  async #tell(errands: Errand[]): Promise<Failure[]> {
    const failures: Failure[] = [];
    for (const { order } of errands) {
      this.#options.halt?.throwIfAborted();
      try {
        await this.#fleet.tell(order);
      } catch (error) {
        const why = messageOf(error);
        const reason = `${order.node} could not be given its order. ${why}`;
        failures.push({ kind: "refused", node: order.node, reason });
      }
    }
    return failures;
  }

  async #listen(followers: Follower[]): Promise<Reports> {
    this.#options.halt?.throwIfAborted();
    const reports = new Map<string, NodeReport | undefined>();
    for (const node of this.#nodes) reports.set(node, await this.#fleet.hear(node));
    for (const each of followers) each.hear(reports.get(each.node), this.#fleet.now());
    return reports;
  }

  get #cancellation(): Failure | undefined {
    if (!this.#options.cancel?.aborted) return undefined;
    return { kind: "cancelled", reason: "The rollout was cancelled." };
  }

  async #note(news: Partial<Journal>): Promise<void> {
    this.#options.halt?.throwIfAborted();
    const journal = { ...this.#journal, ...news };
    await this.#options.save(journal);
    this.#journal = journal;
    this.#show([], () => "waiting");
  }

  #show(followers: Follower[], stateOf: (follower: Follower) => NodeProgress["state"]): void {
    const heard = followers.map((each) => ({
      node: each.node,
      state: stateOf(each),
      ...(each.transfer && { transfer: each.transfer }),
    }));
    const progress = progressOf(this.#rollout, this.#journal, heard);
    const text = JSON.stringify(progress);
    if (text !== this.#shown) this.#options.onProgress?.(progress);
    this.#shown = text;
  }
}
