// How a simulation's nodes go from one image to the next, as their real platforms would.

import { findNamed, type Plan } from "@ambience/manifest-model";
import type { WasmImage } from "../host/image.ts";
import { type NodeTarget, type Replacement, replacementOf, summaryOf } from "../replacement.ts";
import type { SimulatedNode } from "./simulated-node.ts";
import type { SimulatedOwner } from "./simulated-owner.ts";
import type { Timeline } from "./timeline.ts";

/** Something that has been begun, and that takes the simulation's time. */
export interface Underway<T> {
  /** True from the very microsecond in which it ends. */
  readonly isDone: boolean;
  /** It never rejects, but for an image that the node refuses. */
  readonly done: Promise<T>;
}

/** What is around the nodes. */
export interface Site {
  timeline: Timeline;
  owner: SimulatedOwner;
  nodeNamed(name: string): SimulatedNode | undefined;
  /** Gives the node the networks and the devices of that plan. */
  equip(name: string, plan: Plan): void;
  add(name: string, image: WasmImage): void;
  remove(name: string): void;
  /** Takes away the networks that no node is on any more. */
  tidy(): void;
}

type Step<T> = (finish: (result: T) => void) => void;

/** A node takes one change at a time, in the order in which they were asked for. */
export class Replacements {
  readonly #site: Site;
  /** By node. The first is under way. */
  readonly #queues = new Map<string, (() => void)[]>();
  /** What each node was last given, which it runs or will boot. */
  readonly #installed: Map<string, NodeTarget>;
  readonly #awaitingBoot = new Map<string, () => void>();

  constructor(site: Site, plan: Plan, images: ReadonlyMap<string, Uint8Array>) {
    this.#site = site;
    this.#installed = new Map([...images].map(([name, image]) => [name, { plan, image }]));
  }

  /** `loaded` is the target's image, with the simulation's keys. */
  replace(name: string, target: NodeTarget, loaded: WasmImage): Underway<Replacement> {
    return this.#inTurn(name, (finish) => {
      const [node, before] = [this.#site.nodeNamed(name), this.#installed.get(name)];
      const how: Replacement = before
        ? replacementOf(before.image, target.image)
        : { kind: "restart" };
      const done = () => finish(how);
      if (!node || !before) this.#add(name, target, loaded, done);
      else if (platformOf(before, name) !== platformOf(target, name)) {
        this.#remove(name, () => this.#add(name, target, loaded, done));
      } else if (how.kind === "restart") this.#restart(name, node, target, loaded, done);
      else this.#adopt(name, node, target, loaded, how, done);
    });
  }

  remove(name: string): Underway<void> {
    return this.#inTurn(name, (finish) => this.#remove(name, finish));
  }

  /** The node has booted, or else has lost its power. */
  noteBootOver(name: string): void {
    const onBoot = this.#awaitingBoot.get(name);
    this.#awaitingBoot.delete(name);
    onBoot?.();
  }

  #add(name: string, target: NodeTarget, loaded: WasmImage, done: () => void): void {
    this.#install(name, target);
    this.#site.add(name, loaded);
    this.#awaitingBoot.set(name, done);
  }

  #remove(name: string, done: () => void): void {
    this.#drain(name, () => {
      this.#installed.delete(name);
      this.#site.owner.remove(name);
      this.#site.remove(name);
      done();
    });
  }

  #restart(
    name: string,
    node: SimulatedNode,
    target: NodeTarget,
    loaded: WasmImage,
    done: () => void,
  ) {
    this.#drain(name, () => {
      if (!node.isOff) node.restart();
      this.#install(name, target);
      node.install(loaded);
      this.#onceUp(name, node, target, done);
    });
  }

  #adopt(
    name: string,
    node: SimulatedNode,
    target: NodeTarget,
    loaded: WasmImage,
    how: Replacement,
    done: () => void,
  ) {
    // After what the node has said on its way there has been heard.
    const onEnd = (micros: number) =>
      this.#site.timeline.at(micros, () => this.#onceUp(name, node, target, done));
    if (how.kind === "none" || !node.isUp) {
      node.install(loaded);
      onEnd(this.#site.timeline.now);
    } else {
      node.adopt(loaded, onEnd);
    }
    this.#install(name, target);
  }

  #install(name: string, target: NodeTarget): void {
    this.#installed.set(name, target);
    this.#site.equip(name, target.plan);
    this.#site.owner.follow(name, target);
  }

  /** A node that is off counts as done: it boots the new image when it has power again. */
  #onceUp(name: string, node: SimulatedNode, { image }: NodeTarget, done: () => void): void {
    if (node.isOff) this.#site.owner.view.noteRunning(name, summaryOf(image).identity);
    if (node.isOff || node.isUp) done();
    else this.#awaitingBoot.set(name, done);
  }

  #drain(name: string, then: () => void): void {
    const { owner, timeline, nodeNamed } = this.#site;
    const proceed = () =>
      timeline.at(timeline.now, () => {
        if (nodeNamed(name)?.isOff === false) owner.expectReboot(name);
        then();
      });
    if (nodeNamed(name)?.isUp) owner.drain(name, proceed);
    else proceed();
  }

  #inTurn<T>(name: string, step: Step<T>): Underway<T> {
    const queue = this.#queues.get(name) ?? [];
    this.#queues.set(name, queue);
    let isDone = false;
    const next = () => {
      isDone = true;
      queue.shift();
      this.#site.tidy();
      queue[0]?.();
    };
    const done = new Promise<T>((resolve, reject) => {
      queue.push(() => {
        try {
          step((result) => {
            resolve(result);
            next();
          });
        } catch (error) {
          reject(error);
          next();
        }
      });
    });
    if (queue.length === 1) queue[0]?.();
    return {
      done,
      get isDone() {
        return isDone;
      },
    };
  }
}

const platformOf = ({ plan }: NodeTarget, node: string) =>
  findNamed(plan.nodes, node)?.platform.name;
