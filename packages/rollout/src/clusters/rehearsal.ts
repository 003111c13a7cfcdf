// Rollouts on a cluster that is at hand, under steady calls: a scenario's `rollout` steps.

import { groupBy } from "@ambience/basics";
import { formatValue, valuesEqual } from "@ambience/lidl-lang";
import type { RolloutStep } from "@ambience/manifest-model";
import { breachOf, type CallOutcome, type NodeEvent } from "@ambience/wasm-node";
import type { NodeImage } from "../build-rollout.ts";
import type { RolloutLimits } from "../engine/limits.ts";
import { runRollout } from "../engine/run-rollout.ts";
import { newJournal } from "../engine/stored.ts";
import { listed } from "../preview/wording.ts";
import type { Fleet, Journal, Rollout } from "../rollout-types.ts";
import { ClusterFleet, type Site } from "./cluster-fleet.ts";
import type { SteadyCalls } from "./steady-calls.ts";

/** Nodes that are at hand report at once, so they need less time than those in the field. */
const limits: Partial<RolloutLimits> = { settleMicros: 1_000_000, pollMicros: 50_000 };

export class Rehearsal {
  readonly #site: Site;
  readonly #fleet: ClusterFleet;
  #runs = 0;

  /** `images` are all that the nodes run, or that a rollout may give them. */
  constructor(site: Site, images: readonly NodeImage[]) {
    this.#site = site;
    this.#fleet = new ClusterFleet(site);
    this.#fleet.stock(images);
  }

  notice(event: NodeEvent): void {
    this.#fleet.notice(event);
  }

  /** With `calls`, time passes through them. The caller finishes them. */
  async run(rollout: Rollout, calls?: SteadyCalls, cancel?: AbortSignal): Promise<Journal> {
    const own = this.#fleet;
    const fleet: Fleet = {
      now: () => own.now(),
      tell: (order) => own.tell(order),
      hear: (node) => own.hear(node),
      wait: (micros) => (calls ?? this.#site).wait(micros),
    };
    const journal = newJournal(`rehearsal-${++this.#runs}`, fleet.now());
    const last = await runRollout({
      rollout,
      journal,
      fleet,
      limits,
      cancel,
      save: async () => {},
    });
    // The engine does not wait for the bystanders to take the new plan.
    while (own.isBusy && last.stranded.length === 0) await fleet.wait(1000);
    return last;
  }
}

/** Says why the step fails, if it does. A wrong answer counts as a failed call. */
export function judgeRollout(
  { deployment, ends, during, calls, failed }: RolloutStep,
  { state, failure }: Journal,
  outcomes: CallOutcome[],
): { summary: string; flaw?: string } {
  const isRight = (outcome: CallOutcome) =>
    outcome.ok && (during?.expect === undefined || valuesEqual(outcome.value, during.expect));
  const wrong = outcomes.filter((outcome) => !isRight(outcome));
  const kinds = groupBy(wrong, (each) =>
    each.ok ? `gave ${formatValue(each.value)}` : `ended in ${each.error}`,
  );
  const ways = [...kinds].map(([way, { length }]) => `${length} ${way}`);
  const how = wrong.length > 0 ? ` (${listed(ways)})` : "";
  const end = `the rollout to ${deployment} ${state === "finished" ? state : "was rolled back"}`;
  const [few, many] = [
    breachOf(outcomes.length, calls, String),
    breachOf(wrong.length, failed, String),
  ];
  const flaws = [
    state !== ends && (failure ? `${end}: ${failure.reason}` : `${end}, expected it to roll back`),
    few && `the calls during the rollout to ${deployment} were ${few}`,
    many &&
      `of ${outcomes.length} calls during the rollout to ${deployment}, those that failed${how} were ${many}`,
  ];
  const flaw = flaws.find((each) => typeof each === "string");
  const summary = during ? `${end}: ${outcomes.length} calls, ${wrong.length} failed${how}` : end;
  return { summary, ...(flaw && { flaw }) };
}
