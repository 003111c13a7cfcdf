import type { FaultStep } from "@ambience/manifest-model";
import { noFaults, STRIKE_MICROS, type StandingFaults } from "../standing-faults.ts";
import type { Networks } from "./networks.ts";
import type { Replacements } from "./replacements.ts";
import type { SimulatedNodes } from "./simulated-nodes.ts";
import type { SimulatedOwner } from "./simulated-owner.ts";
import type { Timeline } from "./timeline.ts";

interface Targets {
  timeline: Timeline;
  networks: Networks;
  nodes: SimulatedNodes;
  owner: SimulatedOwner;
  replacements: Replacements;
}

/** Does to a simulation what a fault's step says, and knows what is wrong with it. */
export class Faults {
  readonly #targets: Targets;
  readonly #struckAt = { crashed: new Map<string, number>(), restarted: new Map<string, number>() };

  constructor(targets: Targets) {
    this.#targets = targets;
  }

  get standing(): StandingFaults {
    const { timeline, networks, nodes, owner } = this.#targets;
    const faults = { ...noFaults(), ...networks.faults };
    faults.off = owner.view.nodes.filter((name) => nodes.named(name).isOff);
    for (const type of ["crashed", "restarted"] as const) {
      for (const [name, micros] of this.#struckAt[type]) {
        if (timeline.now - micros < STRIKE_MICROS) faults[type].push(name);
      }
    }
    return faults;
  }

  inject(fault: FaultStep): void {
    if ("network" in fault) this.#targets.networks.change(fault);
    else if ("node" in fault) this.#changePower(fault);
    else this.#targets.owner.crash(fault.group);
  }

  /** Whether it was injected or not. */
  noteCrash(group: string): void {
    this.#struckAt.crashed.set(group, this.#targets.timeline.now);
  }

  #changePower({ type, node: name }: Extract<FaultStep, { node: string }>): void {
    const { timeline, nodes, owner, replacements } = this.#targets;
    const node = nodes.named(name);
    if (type === "power-on" && !node.isOff) return;
    if (type === "power-off") {
      node.powerOff();
      owner.forget(name);
      replacements.noteBootOver(name);
    } else {
      node.restart();
      this.#struckAt.restarted.set(name, timeline.now);
    }
    owner.expectReboot(name);
  }
}
