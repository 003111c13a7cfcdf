import { Turns } from "@ambience/basics";
import type { Hosting } from "@ambience/live-cluster";
import type { Plan } from "@ambience/manifest-model";
import type { FaultsEvent, LiveFault } from "@ambience/studio-api";

const maxWaiting = 32;

/** Does to a live cluster the faults that its tab asks for, one after another. */
export class LiveFaults {
  readonly #plan: Plan;
  readonly #nodes: Hosting;
  readonly #cut = new Set<string>();
  readonly #turns = new Turns();
  #waiting = 0;

  constructor(plan: Plan, nodes: Hosting) {
    this.#plan = plan;
    this.#nodes = nodes;
  }

  get state(): FaultsEvent {
    return { type: "faults", cut: [...this.#cut] };
  }

  async inject(fault: LiveFault): Promise<FaultsEvent> {
    if (this.#waiting >= maxWaiting) {
      return { ...this.state, refusal: `${maxWaiting} faults are waiting their turn already.` };
    }
    this.#waiting++;
    const done = this.#turns.take(() => this.#apply(fault)).finally(() => this.#waiting--);
    return done.then(
      () => this.state,
      (error: Error) => ({ ...this.state, refusal: error.message }),
    );
  }

  async #apply(fault: LiveFault): Promise<void> {
    if (fault.type === "restart") {
      return this.#nodes.restart(known("node", fault.node, this.#plan.nodes));
    }
    const network = known("network", fault.network, this.#plan.networks);
    await this.#nodes.setCut(network, fault.type === "cut");
    if (fault.type === "cut") this.#cut.add(network);
    else this.#cut.delete(network);
  }
}

function known(what: string, name: string, among: readonly { name: string }[]): string {
  if (among.some((each) => each.name === name)) return name;
  throw new Error(`The running cluster has no ${what} ${name}.`);
}
