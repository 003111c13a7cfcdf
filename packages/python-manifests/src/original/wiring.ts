// Which instance fills each slot. A node service becomes an instance once something uses it.

import type { Location } from "@ambience/lidl-lang";
import { quote, suggest } from "@ambience/manifest-model/yaml";
import { lastSegment } from "../names.ts";
import { Fault } from "../problems.ts";
import { current, str, type Text, type Thing, type Value } from "../python/values.ts";
import { type Context, undeclared } from "./context.ts";
import { isLibrarys } from "./devices.ts";
import { isBuiltIn } from "./dsl.ts";
import type { Implementation, Instance, InterfaceName, Node } from "./model.ts";
import type { Placement } from "./placement.ts";

/** The original's `node_local` is an empty dict. */
const isNodeLocal = (value: Value) =>
  current(value).kind === "dict" && value.kind === "dict" && value.entries.size === 0;

export class Wiring {
  readonly #context: Context;
  readonly #placement: Placement;
  readonly #nodes: ReadonlyMap<string, Node>;
  /** The placed ones, by name. Node services are added. */
  readonly #instances: Map<string, Instance>;
  readonly #nodeServices = new Map<string, Implementation>();

  constructor(
    context: Context,
    placement: Placement,
    nodes: ReadonlyMap<string, Node>,
    instances: Map<string, Instance>,
  ) {
    this.#context = context;
    this.#placement = placement;
    this.#nodes = nodes;
    this.#instances = instances;
  }

  /** `outside` has the names of the extension's imports. */
  wire(client: Instance, call: Thing, outside: ReadonlySet<string>): void {
    const { read } = this.#context;
    const { slots, serves, name: service } = client.implementation;
    const isInvented = serves.path === undefined;
    const written = read.entries(read.optional(call, "deps"));
    for (const [slot, given] of written) {
      const needs = slots.get(slot.value);
      if (!needs && !isInvented) {
        const message = `${quote(service)} has no slot ${quote(slot.value)}`;
        throw new Fault(slot.at, "unknown-slot", message, suggest(slot.value, [...slots.keys()]));
      }
      const name = isNodeLocal(given.value) ? undefined : read.text(given);
      const at = name?.at ?? slot.at;
      if (name && outside.has(name.value)) {
        client.deps.set(slot.value, { server: name.value, at });
        continue;
      }
      const server = name
        ? this.find(name, client.group.node, needs)
        : this.#local(client, slot, needs);
      client.deps.set(slot.value, { server, at });
      if (!needs) slots.set(slot.value, server.implementation.serves);
    }
    for (const [slot, needs] of slots) {
      if (client.deps.has(slot)) continue;
      if (written.length > 0) {
        const message = `slot ${quote(slot)} of instance ${quote(client.name.value)} is not in its deps`;
        throw new Fault(call.at, "unwired-slot", message, "give it an instance, or node_local");
      }
      const server = this.#local(client, str(slot, call.at), needs);
      client.deps.set(slot, { server, at: call.at });
    }
  }

  /** `home` is the node that `localnode` stands for. */
  find(name: Text, home?: Node, needs?: InterfaceName): Instance {
    const { instances } = this.#context.declared;
    const placed = this.#instances.get(name.value);
    if (placed) return placed;
    if (instances.has(name.value)) {
      const hint = "add it to a deploy(), or to a group that is deployed";
      throw new Fault(name.at, "not-placed", `instance ${quote(name.value)} is not placed`, hint);
    }
    const [, service = "", where = ""] = /^([^.]*)\.(.*)$/s.exec(name.value) ?? [];
    const node = this.#nodes.get(where) ?? (where === "localnode" ? home : undefined);
    if (!node) throw undeclared("instance", name, instances.keys());
    const found = this.#nodeService(node, service, name.at, needs);
    if (found) return found;
    const message = `node ${quote(node.name.value)} has no node service ${quote(service)}`;
    const hint = suggest(service, [...node.services.keys()]);
    throw new Fault(name.at, "unknown-node-service", message, hint);
  }

  /** Whatever on the client's node has the slot's name. */
  #local({ name, group: { node } }: Instance, slot: Text, needs?: InterfaceName): Instance {
    const found =
      this.#nodeService(node, slot.value, slot.at, needs) ?? this.#instances.get(slot.value);
    if (found?.group.node === node) return found;
    const message = `nothing on node ${quote(node.name.value)} is named ${quote(slot.value)}, to fill that slot of ${quote(name.value)}`;
    throw new Fault(slot.at, "unwired-slot", message, "name an instance for the slot in deps");
  }

  #nodeService(node: Node, service: string, at: Location, needs?: InterfaceName) {
    const name = `${service}.${node.name.value}`;
    const known = this.#instances.get(name);
    // A node that is not declared is taken to have what is asked of it.
    const isAssumed = node.lineage.length === 0 && !this.#instances.has(service);
    const declared = node.services.get(service)?.() ?? (isAssumed ? needs : undefined);
    if (known || !declared) return known;
    const serves = needs && standsFor(declared, needs) ? needs : declared;
    const key = `${service} ${serves.name.value}`;
    const fresh: Implementation = { name: service, serves, slots: new Map(), at };
    const implementation = this.#nodeServices.get(key) ?? fresh;
    this.#nodeServices.set(key, implementation);
    const devices = { name: str(`${node.name.value}.devices`, at), node, kernel: false };
    const group = isLibrarys(serves) ? devices : this.#placement.kernelOf(node);
    const instance = {
      name: str(name, at),
      implementation,
      group,
      nodeService: service,
      deps: new Map(),
    };
    this.#instances.set(name, instance);
    return instance;
  }
}

/** A built-in platform's `alarm` is the user's own, where they declare an interface of that name. */
function standsFor(builtIn: InterfaceName, needed: InterfaceName): boolean {
  const short = ({ name }: InterfaceName) => lastSegment(name.value).toLowerCase();
  return isBuiltIn(builtIn.name) && short(builtIn) === short(needed);
}
