// Two Node.js nodes in real processes, which are given one image after another.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { formatToken, mint } from "@ambience/caplets";
import { bytesByNode } from "@ambience/image-builder";
import { LiveOwner, type NodeEvent } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import {
  imagesOf,
  keyring,
  ownerKey,
  planOf,
  readProject,
} from "../../../../kernel/test/support/projects.ts";
import { HostedNodes } from "../../src/hosting/hosted-nodes.ts";

interface Layout {
  network?: string;
  far?: string;
  more?: string;
  exports?: string;
  replaceable?: boolean;
}

async function release(layout: Layout) {
  const { network = "lan: { kind: udp }", far = "edge", more = "", exports = "" } = layout;
  const [name] = network.split(":");
  const files = readProject(new URL("../rest/project", import.meta.url), {
    "deployment.yaml": `format: 1
networks: { ${network} }
nodes:
  hub: { platform: nodejs, networks: [${name}] }
  edge: { platform: nodejs, networks: [${name}] }
exports:
  far: { via: hub }
${exports}
instances:
  near: { service: echo, in: hub }
  far: { service: echo, in: ${far} }
${more}`,
  });
  const built = await imagesOf(files, { sim: false, replaceable: layout.replaceable ?? true });
  return {
    plan: planOf(files),
    images: bytesByNode(built),
    built,
  };
}

type Release = Awaited<ReturnType<typeof release>>;

async function start(first: Release) {
  const events: NodeEvent[] = [];
  const nodes = new HostedNodes({
    ...first,
    onOwner: (node, packet) => owner.receive(node, packet),
  });
  const owner = new LiveOwner({
    ...first,
    ownerKey,
    send: (node, packet) => nodes.sendOwner(node, packet),
    onEvent: (event) => events.push(event),
  });
  onTestFinished(async () => {
    owner.close();
    await nodes.stop();
  });
  await nodes.start();
  await owner.wait(0);
  const urlOf = (instance: string) => nodes.exports.find((each) => each.instance === instance)?.url;
  const post = async (instance: string, procedure: string, values = {}, url = urlOf(instance)) => {
    const headers = { Authorization: `Bearer ${formatToken(mint(keyring, instance))}` };
    const response = await fetch(`${url}/${procedure}`, {
      method: "POST",
      headers,
      body: JSON.stringify(values),
    });
    return response.ok ? response.json() : response.status;
  };
  const give = async (node: string, { plan, images, built }: Release, image = images.get(node)) => {
    owner.follow(node, { plan, image });
    await nodes.replace(node, { plan, image, drain: async () => void (await owner.drain(node)) });
    await owner.running(node, built.find((each) => each.node === node).identity);
  };
  /** Keeps two guests' calls to `far` open at all times, and gives the answers that were not right. */
  const underCalls = async (work: () => Promise<void>) => {
    const wrong: unknown[] = [];
    let isOver = false;
    const callers = [40, 55].map(async (milliseconds) => {
      do {
        const answer = await post("far", "nap", { milliseconds });
        if (answer !== true) wrong.push(answer);
      } while (!isOver);
    });
    await work().finally(() => {
      isOver = true;
    });
    await Promise.all(callers);
    return wrong;
  };
  const boots = () => events.flatMap((event) => (event.type === "booted" ? event.node : [])).sort();
  return { owner, urlOf, post, give, underCalls, boots };
}

test("a service moves, the network changes and exports come and go, with nothing restarted", async () => {
  const shop = createServer((_, response) => response.end("true")).listen(0, "127.0.0.1");
  await once(shop, "listening");
  onTestFinished(() => shop.close().closeAllConnections());
  const first = await release({});
  const grown = await release({
    network: "web: { kind: websocket }",
    exports: "  near: { via: hub }\n  relay: { via: edge }",
    more: `  relay: { service: relay, in: edge, deps: { shop: shop } }
imports:
  shop: { implements: "rest::shop", via: hub, url: "http://127.0.0.1:${(shop.address() as AddressInfo).port}" }`,
  });
  const moved = await release({ far: "hub" });
  const { urlOf, post, give, underCalls, boots, owner } = await start(first);
  const count = () => owner.call({ instance: "near", procedure: "count", with: {} });
  const url = urlOf("far");
  expect(await count()).toMatchObject({ value: 1 });

  const grow = async () => void (await Promise.all([give("hub", grown), give("edge", grown)]));
  expect(await underCalls(grow)).toEqual([]);
  expect([urlOf("far"), await post("near", "count")]).toEqual([url, 2]);
  expect(await post("relay", "order", { name: "seeds", amount: 1 })).toBe(true);

  const closing = urlOf("relay");
  const move = async () => {
    for (const node of ["hub", "edge"]) await give(node, moved);
  };
  expect(await underCalls(move)).toEqual([]);
  expect(await post("near", "count", {}, url?.replace(/far$/, "near"))).toBe(404);
  await expect(post("relay", "order", {}, closing)).rejects.toThrow("fetch failed");
  expect(await count()).toMatchObject({ value: 3 });
  expect(boots()).toEqual(["edge", "hub"]);
});

test("a node whose kernel changes drains and restarts, and its guests and clients wait", async () => {
  const [first, plain] = [await release({}), await release({ replaceable: false })];
  const { give, underCalls, boots } = await start(first);
  const restart = async () => {
    for (const node of ["edge", "hub"]) await give(node, plain);
  };
  expect(await underCalls(restart)).toEqual([]);
  expect(boots()).toEqual(["edge", "edge", "hub", "hub"]);
});

test("an image that is damaged, or a port that is taken, leaves the node as it was", async () => {
  const taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  onTestFinished(() => void taken.close());
  const { port } = taken.address() as AddressInfo;
  const network = "web: { kind: websocket }";
  const next = await release({ network });
  const clashing = await release({ network, exports: `  near: { via: hub, port: ${port} }` });
  const { give, post, boots } = await start(await release({}));
  const damaged = Uint8Array.from(next.images.get("hub"));
  damaged[Buffer.from(damaged).indexOf("ambience.table") + 100] ^= 1;
  await expect(give("hub", next, damaged)).rejects.toThrow("The image for hub is damaged");
  await expect(give("hub", next, next.images.get("edge"))).rejects.toThrow("for another node");
  await expect(give("hub", clashing)).rejects.toThrow("another program is using it");
  expect([await post("far", "count"), boots()]).toEqual([1, ["edge", "hub"]]);
});
