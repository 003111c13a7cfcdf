// Fibers where they are real stacks: in a Linux process, and on a Cortex-M in Renode.

import { LiveCluster } from "@ambience/live-cluster";
import type { NodeEvent } from "@ambience/wasm-node";
import { expect, onTestFinished, test } from "vitest";
import { jobsProject } from "../support/jobs.ts";
import { startLinuxNode } from "../support/linux-node.ts";
import { imagesOf, keyring, planOf } from "../support/projects.ts";

/** The hub keeps a deadline by the wall clock, however slowly the emulator runs. */
const withinMicros = 120_000_000;

const alone = (platform: string, memory: string) =>
  jobsProject({
    "networks:\n  wire: { kind: serial }\n": "",
    "nodejs, networks: [wire]": platform,
    "  far: { platform: nodejs, networks: [wire] }\n": "",
    "{ node: near }": `{ node: near, memory: ${memory} }`,
  });

async function startBoard() {
  const files = alone("microbit-v2", "28KiB");
  const [{ node, bytes }] = await imagesOf(files, { sim: false });
  const events: NodeEvent[] = [];
  const cluster = await LiveCluster.start({
    plan: planOf(files),
    images: new Map([[node, bytes.image]]),
    keyring,
    onEvent: (event) => events.push(event),
  });
  onTestFinished(() => cluster.stop());
  return {
    logs: () => events.flatMap((event) => (event.type === "log" ? [event.text] : [])),
    async call(target: string, values = {}) {
      const [instance, procedure] = target.split(".");
      const outcome = await cluster.call({ instance, procedure, with: values, withinMicros });
      return outcome.ok ? outcome.value : `error ${outcome.error}`;
    },
  };
}

test.each([
  ["Linux", () => startLinuxNode(alone("linux", "1MiB"))],
  ["a board", startBoard],
])("on %s, fibers wait, are cancelled, and overflow alone", async (_, start) => {
  const { call, logs } = await start();
  const descents = [12, 4].map((levels) => call("blocker.descend", { levels }));
  expect(await Promise.all(descents)).toEqual([39, 5]);
  expect(await call("blocker.interleave")).toBe("abab a0.5 b1.5");
  expect(await call("blocker.cancel")).toMatch(/^(nap )*unsent cancelled$/);
  expect(await call("blocker.start_with", { stack: 2_000_000 })).toBe("error busy");

  expect(await call("blocker.overflow")).toBe("error crashed");
  expect(logs()).toEqual(["a fiber overflowed its stack"]);
  // The helper's group has kept its count.
  expect(await call("blocker.count")).toBe(17);
});
