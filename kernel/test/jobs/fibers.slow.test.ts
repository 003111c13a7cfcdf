// Fibers where they are real stacks: in a Linux process, and on a Cortex-M in Renode.

import { expect, onTestFinished, test } from "vitest";
import { startBoardNode } from "../support/board-node.ts";
import { jobsProject } from "../support/jobs.ts";
import { startLinuxNode } from "../support/linux-node.ts";

const alone = (platform: string, memory: string) =>
  jobsProject({
    "networks:\n  wire: { kind: serial }\n": "",
    "nodejs, networks: [wire]": platform,
    "  far: { platform: nodejs, networks: [wire] }\n": "",
    "{ node: near }": `{ node: near, memory: ${memory} }`,
  });

async function startBoard() {
  const board = await startBoardNode(alone("microbit-v2", "28KiB"));
  onTestFinished(() => board.cluster.stop());
  return board;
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
