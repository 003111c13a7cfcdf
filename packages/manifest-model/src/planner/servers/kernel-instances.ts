// Which of the kernel's own services each node has, and who names them.

import { ownNode, splitDevice } from "../../devices/catalogue.ts";
import { kernelServices } from "../../library/kernel-services.ts";
import { kernelDefinitions } from "../../library/library.ts";
import { idOf } from "../../names.ts";
import type { PlannedInstance, PlannedNode } from "../../plan/types.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";
import type { Scalar } from "../../yaml/tree.ts";
import type { Topology } from "../topology.ts";
import type { Server } from "./servers.ts";

export const isKernelInstance = (name: string) =>
  kernelServices.has(splitDevice(name)?.device ?? "");

export function lackOf(node: string, kind: string): [message: string, hint?: string] {
  return [`node ${quote(node)} has no ${kind}`, kernelServices.get(kind)?.hint];
}

/** Whether a node has one may depend on the routes, so its uses are checked after those. */
export class KernelInstances {
  readonly #reader: Reader;
  readonly #nodes: Topology["nodes"];
  readonly #uses: { written: Scalar; instance: PlannedInstance }[] = [];

  constructor(reader: Reader, { nodes }: Topology) {
    this.#reader = reader;
    this.#nodes = nodes;
  }

  /** `home` is the client's node, if that is known. */
  find(written: Scalar, home: string | undefined): Server | undefined {
    const { node: name = "", device: kind = "" } = splitDevice(written.text) ?? {};
    if (name !== ownNode && !this.#nodes.has(name)) {
      return this.#reader.unknown({ ...written, text: name }, "node", this.#nodes.keys());
    }
    const node = this.#nodes.get(name === ownNode ? (home ?? "") : name);
    const service = kernelDefinitions.get(kind);
    if (!node || !service) return undefined;
    const instance = instanceOn(node, kind);
    this.#uses.push({ written, instance });
    return { name: instance.name, implements: service.implements };
  }

  /** Those that `find` has been asked for. */
  named(): PlannedInstance[] {
    return this.#uses.map(({ instance }) => instance);
  }

  /** All that these nodes have. It reports each use of one that they lack. */
  plan(nodes: PlannedNode[]): PlannedInstance[] {
    const instances = nodes.flatMap((node) =>
      [...kernelServices].flatMap(([kind, { isOn }]) => (isOn(node) ? instanceOn(node, kind) : [])),
    );
    const names = new Set(instances.map(({ name }) => name));
    for (const { written, instance } of this.#uses) {
      if (names.has(instance.name)) continue;
      this.#reader.error(
        written,
        "unknown-device",
        ...lackOf(instance.node, instance.inKernel ?? ""),
      );
    }
    return instances;
  }
}

function instanceOn({ name: node, location }: PlannedNode, kind: string): PlannedInstance {
  const name = `${node}.${kind}`;
  const [service, group] = [`kernel.${kind}`, `${node}.kernel`];
  return { name, id: idOf(name), service, group, node, config: [], inKernel: kind, location };
}
