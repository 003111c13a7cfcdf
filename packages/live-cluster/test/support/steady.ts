// Clusters of the steady project, whose clients keep calling while their nodes are replaced.

import { revocationOf } from "@ambience/caplets";
import { accessOf, type Plan, type RevokedToken } from "@ambience/manifest-model";
import { replacementOf } from "@ambience/wasm-node";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../../../../kernel/test/support/linux-node.ts";
import {
  imagesOf,
  keyring,
  planOf,
  readProject,
} from "../../../../kernel/test/support/projects.ts";
import { LiveCluster } from "../../src/index.ts";

/** The entries of a manifest's sections. Undefined removes one. */
export type Layout = Partial<
  Record<(typeof sections)[number], Record<string, string | undefined>>
> & { revoked?: RevokedToken[] };
const sections = ["networks", "nodes", "groups", "instances"] as const;

export const server = (place: string, version = 1) =>
  `service: server, in: ${place}, deps: { witness: witness }, config: { version: ${version} }`;
export const client = (place: string, wire = "server", version = 1) =>
  `service: client, in: ${place}, deps: { server: ${wire} }, config: { version: ${version} }`;

const base: Layout = {
  networks: { lan: "kind: udp" },
  nodes: { box: "platform: linux, networks: [lan]", far: "platform: linux, networks: [lan]" },
  groups: { front: "node: box", back: "node: box", aside: "node: box", out: "node: far" },
  instances: {
    client: client("front"),
    lender: client("front"),
    server: server("back"),
    witness: "service: witness, in: aside",
    outsider: client("out"),
  },
};
export const secondServer: Layout = { instances: { server: server("back", 2) } };
export const farWitness: Layout = { groups: { aside: "node: far" } };
export const withLog: Layout = {
  instances: { log: "service: append_log, in: front, deps: { storage: local.storage }" },
};

/** Each layout changes the base, and those before it. */
export async function buildSteady(...layouts: Layout[]) {
  const text = sections.map((section) => {
    const entries = Object.entries(
      Object.assign({}, ...[base, ...layouts].map((each) => each[section])),
    );
    const lines = entries.flatMap(([name, value]) => (value ? `${name}: { ${value} }` : []));
    return `${section}: { ${lines.join(", ")} }\n`;
  });
  const files = readProject(new URL("../replacing/project", import.meta.url), {
    "deployment.yaml": `format: 1\n${text.join("")}`,
  });
  const revoked = layouts.flatMap((each) => each.revoked ?? []);
  const built = await imagesOf(files, { sim: false, replaceable: true, revoked });
  const plan = planOf(files);
  const entries = built.map(({ node, bytes, identity }) => [
    node,
    { plan, image: bytes.image, identity },
  ]);
  return Object.fromEntries(entries) as Record<string, Version>;
}

/** Of the wire from `outsider` to `server`. */
export function outsidersToken(plan: Plan): RevokedToken {
  const far = plan.nodes.find(({ name }) => name === "far");
  const [{ frames }] = accessOf(plan, far).grants;
  const instance = "server";
  return { id: revocationOf({ instance, frames: [frames] }), instance, revokedAt: 1 };
}

/** With one bit changed. */
export const flipped = (image: Uint8Array, at: number) =>
  image.map((byte, index) => (index === at ? byte ^ 1 : byte));

interface Version {
  plan: Plan;
  image: Uint8Array;
  identity: string;
}

export interface Load {
  workers: number;
  size?: number;
  is_ordered?: boolean;
}

export async function startSteady(...first: Layout[]) {
  const running = await buildSteady(...first);
  const images = new Map(Object.entries(running).map(([node, { image }]) => [node, image]));
  const [{ plan }] = Object.values(running);
  const cluster = await LiveCluster.start({ plan, images, keyring });
  onTestFinished(() => cluster.stop());
  let streams = 0;

  /** The value, or "error NAME". */
  async function call(target: string, values = {}) {
    const [instance, procedure] = target.split(".");
    const outcome = await cluster.call({ instance, procedure, with: values, withinMicros: 60e6 });
    return outcome.ok ? outcome.value : `error ${outcome.error}`;
  }

  /** Gives the kind of replacement that was foretold for each node. */
  async function change(nodes: string[], ...changes: Layout[]) {
    const next = await buildSteady(...first, ...changes);
    const kinds: string[] = [];
    for (const node of nodes) {
      if (running[node]) kinds.push(replacementOf(running[node].image, next[node].image).kind);
      await cluster.replace(node, next[node]);
      running[node] = next[node];
    }
    return kinds;
  }

  async function expectEachOnce(stream: number, made: number) {
    expect(await call("witness.count", { stream })).toEqual({ runs: made, repeats: 0, faults: 0 });
  }

  /** Has those clients call from before `work` until after it. */
  async function underCalls(loads: Record<string, Load>, work: () => Promise<unknown>) {
    const clients = Object.entries(loads).map(([name, load]) => ({
      name,
      load,
      stream: ++streams,
    }));
    const moveOn = async ({ name, load }: (typeof clients)[number]) => {
      const goal = Number(await call(`${name}.made`)) + 2 * load.workers;
      await eventually(async () => expect(await call(`${name}.made`)).toBeGreaterThan(goal));
    };
    for (const { name, load, stream } of clients) {
      await call(`${name}.start`, { stream, size: 0, is_ordered: false, ...load });
    }
    await Promise.all(clients.map(moveOn));
    await work();
    await Promise.all(clients.map(moveOn));
    for (const { name, stream } of clients) {
      const { made, errors } = (await call(`${name}.stop`)) as { made: number; errors: number[] };
      expect({ name, errors }).toEqual({ name, errors: [] });
      await expectEachOnce(stream, made);
    }
  }

  /** The same with calls from the owner, by way of a client that need not last. */
  async function underRelays(client: string, work: () => Promise<unknown>) {
    const stream = ++streams;
    const errors: unknown[] = [];
    let [made, isOver] = [0, false];
    const relays = Array.from({ length: 4 }, async () => {
      while (!isOver) {
        const outcome = await call(`${client}.relay`, { stream, number: made++ });
        if (outcome !== null) errors.push(outcome);
      }
    });
    await work().finally(() => {
      isOver = true;
      return Promise.all(relays);
    });
    expect(errors).toEqual([]);
    await expectEachOnce(stream, made);
  }

  return { cluster, running, call, change, underCalls, underRelays };
}
