// The steps that take each node from one release to the other, and which must come before which.

import { groupBy } from "@ambience/basics";
import { findNamed, holderOf, named, type Plan, sleepRolesOf } from "@ambience/manifest-model";
import { lacking } from "./lacking.ts";
import { Precedence } from "./precedence.ts";
import { type Use, usesIn } from "./uses.ts";

/**
 * `join`: the node has the links and forwards the routes of both releases. It is its first step.
 * `start`: an instance that the node did not have begins there.
 * `switch`: an instance that stays takes its new code and wires, or the node its new settings.
 * `stop`: an instance that does not stay ends there.
 * `leave`: the node drops the old release's links and routes. It is its last step.
 */
export type StepKind = "join" | "start" | "switch" | "stop" | "leave";

export interface Step {
  node: string;
  kind: StepKind;
  instance?: string;
}

export interface Sides {
  from: Plan;
  to: Plan;
}

/** The calls of `use` fail while `step` has been taken and `provider` has not, or the reverse. */
export interface Need {
  use: Use;
  /** The step that gives the client this use, or takes it away. */
  step: Step;
  /** The step that gives the client what it needs, or takes that away. */
  provider: Step;
}

export class Steps {
  readonly all: Step[];
  readonly order: Precedence<Step>;
  /** Of the new release's uses, which wait for their providers. */
  readonly gained: Need[];
  /** Of the old release's uses, which their providers wait for. */
  readonly lost: Need[];
  readonly #byNode: Map<string, Step[]>;
  readonly #byInstance: Map<string, Step>;

  /** A node that is not among `nodes` takes no steps, and nothing waits for it. */
  constructor({ from, to }: Sides, nodes: string[]) {
    this.#byNode = new Map(nodes.map((node) => [node, stepsOn({ from, to }, node)]));
    this.all = [...this.#byNode.values()].flat();
    this.#byInstance = new Map(
      this.all.flatMap((step) => (step.instance ? [[`${step.node} ${step.instance}`, step]] : [])),
    );
    this.order = new Precedence();
    this.gained = this.#needs(to, from, "join");
    this.lost = this.#needs(from, to, "leave");
    for (const node of nodes) this.#orderWithin(node, [from, to]);
    this.#handOverBoards({ from, to });
    for (const [sleeper, caller] of this.#newSleepers(to, from)) this.order.add(caller, sleeper);
    for (const [sleeper, caller] of this.#newSleepers(from, to)) this.order.add(sleeper, caller);
  }

  on(node: string): Step[] {
    return this.#byNode.get(node) ?? [];
  }

  /** The one that starts, switches or stops the instance on that node. */
  of(node: string, instance: string): Step | undefined {
    return this.#byInstance.get(`${node} ${instance}`);
  }

  own(node: string, kind: StepKind): Step | undefined {
    return this.on(node).find((step) => step.kind === kind && !step.instance);
  }

  /** Those of the members of each of the plan's groups. */
  byGroup(plan: Plan, node: string): Step[][] {
    const members = plan.instances.filter((instance) => instance.node === node);
    return [...groupBy(members, ({ group }) => group).values()].map((group) =>
      group.flatMap(({ name }) => this.of(node, name) ?? []),
    );
  }

  /** What the uses of one plan need, and the other plan lacks. */
  #needs(plan: Plan, other: Plan, linking: "join" | "leave"): Need[] {
    return usesIn(plan).flatMap((use) => {
      const step = use.client ? this.of(use.node, use.client) : this.own(use.node, "switch");
      if (!step) return [];
      const { instances, carriers } = lacking(use, plan, other);
      const providers = [
        ...instances.map((name) => this.of(named(plan.instances, name).node, name)),
        ...carriers.map((node) => this.own(node, linking)),
      ];
      return providers.flatMap((provider) => (provider ? { use, step, provider } : []));
    });
  }

  #orderWithin(node: string, plans: Plan[]): void {
    const [first, last] = [this.own(node, "join"), this.own(node, "leave")];
    for (const step of this.on(node)) {
      if (first) this.order.add(first, step);
      if (last) this.order.add(step, last);
    }
    // The kernel's own instances are part of its code, and come and go with its links and routes.
    for (const { name, inKernel } of plans.flatMap(({ instances }) => instances)) {
      const step = inKernel && this.of(node, name);
      if (step && step.kind === "start" && first) this.order.tie([first, step]);
      if (step && step.kind === "stop" && last) this.order.tie([last, step]);
    }
    // A group is one program, built from one release's texts, so those that stay in it go together.
    for (const members of plans.flatMap((plan) => this.byGroup(plan, node))) {
      this.order.tie(members.filter(({ kind }) => kind === "switch"));
    }
  }

  /** A node sleeps only while its holders and its clients know that it does. Gives their switches. */
  #newSleepers(plan: Plan, other: Plan): [sleeper: Step, caller: Step][] {
    const toggled = plan.nodes.filter(({ name, sleep }) => {
      const counterpart = findNamed(other.nodes, name);
      return sleep && counterpart && !counterpart.sleep;
    });
    return toggled.flatMap((node) => {
      const sleeper = this.own(node.name, "switch");
      const callers = sleepRolesOf(plan, node)
        .woken.flatMap((route) => [route[0] ?? "", holderOf(route)])
        .flatMap((name) => this.own(name, "switch") ?? []);
      return sleeper ? callers.map((caller): [Step, Step] => [sleeper, caller]) : [];
    });
  }

  /** A board that changes its gateway names the new one only while both can reach it. */
  #handOverBoards({ from, to }: Sides): void {
    for (const { name, updates } of to.nodes) {
      const earlier = findNamed(from.nodes, name)?.updates;
      if (!updates || !earlier || updates.via === earlier.via) continue;
      const [taker, board, giver] = [updates.via, name, earlier.via].map((node) =>
        this.own(node, "switch"),
      );
      if (taker && board) this.order.add(taker, board);
      if (board && giver) this.order.add(board, giver);
    }
  }
}

function stepsOn({ from, to }: Sides, node: string): Step[] {
  const hosted = (plan: Plan) =>
    new Set(plan.instances.flatMap((each) => (each.node === node ? each.name : [])));
  const [before, after] = [hosted(from), hosted(to)];
  const each = (kind: StepKind, names: string[]) =>
    names.map((instance) => ({ node, kind, instance }));
  return [
    { node, kind: "join" },
    ...each(
      "start",
      [...after].filter((name) => !before.has(name)),
    ),
    ...each(
      "switch",
      [...after].filter((name) => before.has(name)),
    ),
    { node, kind: "switch" },
    ...each(
      "stop",
      [...before].filter((name) => !after.has(name)),
    ),
    { node, kind: "leave" },
  ];
}
