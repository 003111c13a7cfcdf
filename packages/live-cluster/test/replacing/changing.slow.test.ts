// Nodes that come, go and change their fittings. How each platform takes an image has its own tests.

import { expect, onTestFinished, test } from "vitest";
import { imagesOf, keyring, planOf } from "../../../../kernel/test/support/projects.ts";
import { pair } from "../../../agent/test/support/agents.ts";
import { LiveCluster } from "../../src/index.ts";
import { callsTo } from "../support/clusters.ts";
import { hostsUnder } from "../support/processes.ts";

async function versionsOf(options: Parameters<typeof pair>[0]) {
  const files = pair(options);
  const plan = planOf(files);
  const built = await imagesOf(files, { sim: false, replaceable: true });
  const versions = built.map(({ node, identity, bytes }) => [
    node,
    { plan, identity, image: bytes.image },
  ]);
  return Object.fromEntries(versions);
}

test("a node keeps its storage and its neighbours through another platform, a removal and another link", async () => {
  const first = await versionsOf({ near: "nodejs" });
  const images = new Map(["near", "far"].map((node) => [node, first[node].image]));
  const cluster = await LiveCluster.start({ plan: first.near.plan, images, keyring });
  onTestFinished(() => cluster.stop());
  const call = callsTo(cluster);
  const append = () => call("log", "append", { record: "a" });
  expect([await call("front", "count"), await append()]).toEqual([1, 0]);

  const napping = call("worker", "nap", { ms: 300 });
  const second = await versionsOf({ near: "nodejs", far: "nodejs" });
  await cluster.replace("far", second.far);
  expect([await napping, await call("front", "count"), await append()]).toEqual([300, 1, 1]);

  await cluster.remove("far");
  expect(hostsUnder()).toHaveLength(1);
  expect((await cluster.metrics()).map(({ node }) => node)).toEqual(["near"]);

  const third = await versionsOf({ near: "nodejs", far: "nodejs", kind: "websocket" });
  await Promise.all(["near", "far"].map((node) => cluster.replace(node, third[node])));
  expect([await call("front", "count"), await append()]).toEqual([1, 2]);
});
