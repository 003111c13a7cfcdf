// Which blocks each of the library's stores gets. Two that shared one would erase each other's data.

import { decodeMessage } from "@ambience/lidl-lang";
import { library } from "../../library/library.ts";
import { storeServices } from "../../library/stores.ts";
import { findNamed } from "../../names.ts";
import type { Plan } from "../../plan/types.ts";
import { storageOf } from "../../platforms.ts";
import type { WrittenInstance } from "../../project/manifest.ts";
import type { Reader } from "../../yaml/reader.ts";
import { quote } from "../../yaml/report.ts";

/** Some blocks of the instance `of`. */
interface Blocks {
  of: string;
  first: number;
  count: number;
}

export function checkStores(reader: Reader, written: WrittenInstance[], plan: Plan): void {
  const { partitions, stores, sizeOf } = layoutOf(plan);
  /** By what holds them, and then by store. */
  const taken = new Map<string, Map<string, Blocks>>();
  for (const { name } of written) {
    const subject = quote(name.text);
    const own = partitions.get(name.text) ?? stores.get(name.text);
    if (!own) continue;
    const blocks = beneathPartitions(own, partitions);
    if (!blocks) {
      const message = `${subject} is over partitions that are wired in a circle`;
      reader.error(name, "no-storage", message, "wire the lowest one to 'local.storage'");
    } else if (own.first + own.count > sizeOf(own.of)) {
      const message = `partition ${subject} ends at block ${own.first + own.count}, but ${quote(own.of)} has only ${sizeOf(own.of)}`;
      reader.error(name, "too-few-blocks", message, "lower its 'first_block' or its 'blocks'");
    } else if (stores.has(name.text)) {
      const neighbours = taken.get(blocks.of) ?? new Map<string, Blocks>();
      const [rival] = [...neighbours].find(([, other]) => overlap(blocks, other)) ?? [];
      taken.set(blocks.of, neighbours.set(name.text, blocks));
      if (own.count < 2) {
        const message = `store ${subject} needs 2 blocks, but ${quote(own.of)} has only ${own.count}`;
        reader.error(name, "too-few-blocks", message, "raise that partition's 'blocks'");
      } else if (rival) {
        const message = `${subject} and ${quote(rival)} would write over each other on ${quote(blocks.of)}`;
        const hint = "wire each to a 'partition' of its own, with a 'first_block' past the other's";
        reader.error(name, "shared-blocks", message, hint);
      }
    }
  }
}

/** What each partition and each store takes of the instance that it is wired to. */
function layoutOf(plan: Plan) {
  const partitions = new Map<string, Blocks>();
  const wholes = new Map<string, string>();
  for (const { client, server } of plan.bindings) {
    const instance = findNamed(plan.instances, client);
    if (!instance || !Object.hasOwn(storeServices, instance.service)) continue;
    // A project's own service may hide the library's.
    const definition = library.services.get(instance.service)?.definition;
    if (!definition || findNamed(plan.services, definition.name) !== definition) continue;
    if (instance.service === "partition") {
      const { first_block, blocks } = decodeMessage(
        definition.config,
        Uint8Array.from(instance.config),
      );
      partitions.set(client, { of: server, first: Number(first_block), count: Number(blocks) });
    } else {
      wholes.set(client, server);
    }
  }

  /** In blocks. Only a project's own service knows how many it has. */
  const sizeOf = (name: string): number => {
    const instance = findNamed(plan.instances, name);
    const node = instance?.device && findNamed(plan.nodes, instance.node);
    if (!node) return partitions.get(name)?.count ?? Number.POSITIVE_INFINITY;
    const { size, eraseSize } = storageOf(node.platform);
    return size / eraseSize;
  };
  const stores = new Map(
    [...wholes].map(([name, of]) => [name, { of, first: 0, count: sizeOf(of) }]),
  );
  return { partitions, stores, sizeOf };
}

/** The same blocks, as those of what is under every partition. Nothing if there is no such thing. */
function beneathPartitions(blocks: Blocks, partitions: Map<string, Blocks>): Blocks | undefined {
  let { of, first } = blocks;
  for (let depth = 0; depth <= partitions.size; depth++) {
    const below = partitions.get(of);
    if (!below) return { of, first, count: blocks.count };
    of = below.of;
    first += below.first;
  }
  return undefined;
}

const overlap = (a: Blocks, b: Blocks) =>
  a.first < b.first + b.count && b.first < a.first + a.count;
