// Which group each instance is in. The first of a deploy's groups is the kernel's, whatever it is.

import { quote } from "@ambience/manifest-model/yaml";
import { Fault } from "../problems.ts";
import { str, type Text, type Thing } from "../python/values.ts";
import { type Context, undeclared } from "./context.ts";
import type { Group, Node } from "./model.ts";

export class Placement {
  readonly #context: Context;
  /** Those that are declared or have a member, by name. */
  readonly groups = new Map<string, Group>();
  readonly groupOf = new Map<string, Group>();
  readonly #kernels = new Map<Node, Group>();

  constructor(context: Context) {
    this.#context = context;
  }

  deploy(node: Node, call: Thing): void {
    const { read, problems } = this.#context;
    for (const [index, item] of read.items(read.required(call, "groups")).entries()) {
      problems.attempt(() => this.#addEntry(node, read.text(item), index === 0));
    }
  }

  /** An empty `NODE_priv` comes to be only when a node service needs it. */
  kernelOf(node: Node): Group {
    const { value, at } = node.name;
    return this.#kernels.get(node) ?? this.#addGroup(str(`${value}_priv`, at), node, true);
  }

  #addEntry(node: Node, entry: Text, isFirst: boolean): void {
    const { declared, problems, read } = this.#context;
    if (isFirst && entry.value === "") return;
    const call = declared.groups.get(entry.value);
    const isInstance = declared.instances.has(entry.value);
    if (call && (isFirst || !isInstance)) {
      const group = this.#addGroup(entry, node, isFirst);
      for (const item of read.items(read.required(call, "services"))) {
        problems.attempt(() => this.#place(read.text(item), group));
      }
    } else if (isInstance) {
      const name = isFirst ? `${node.name.value}_priv` : `${entry.value}_group`;
      this.#refuseSecondPlace(entry);
      this.#place(entry, this.#addGroup(str(name, entry.at), node, isFirst));
      const both = `${quote(entry.value)} names both an instance and a group, and here means the instance`;
      if (call) problems.warning(entry.at, "ambiguous-entry", both, "rename the group");
    } else {
      const known = [...declared.groups.keys(), ...declared.instances.keys()];
      throw undeclared("group or instance", entry, known);
    }
  }

  #addGroup(name: Text, node: Node, kernel: boolean): Group {
    const first = this.groups.get(name.value);
    if (first) {
      const message = `there is already a group ${quote(name.value)} on node ${quote(first.node.name.value)}`;
      throw new Fault(
        name.at,
        "placed-twice",
        message,
        "deploy a group once, under a name of its own",
      );
    }
    const group = { name, node, kernel };
    this.groups.set(name.value, group);
    if (kernel) this.#kernels.set(node, group);
    return group;
  }

  #place(name: Text, group: Group): void {
    const { instances } = this.#context.declared;
    if (!instances.has(name.value)) throw undeclared("instance", name, instances.keys());
    this.#refuseSecondPlace(name);
    this.groupOf.set(name.value, group);
  }

  #refuseSecondPlace({ value, at }: Text): void {
    const first = this.groupOf.get(value);
    if (!first) return;
    const message = `instance ${quote(value)} is placed twice: it is already in ${quote(first.name.value)} on node ${quote(first.node.name.value)}`;
    throw new Fault(at, "placed-twice", message, "declare a second instance for the other place");
  }
}
