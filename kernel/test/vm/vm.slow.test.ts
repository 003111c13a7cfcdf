// The VM as a node. isolation.slow.test.ts has what a group cannot do.

import { expect, test } from "vitest";
import { expectUsualAnswers, oneNode } from "../support/one-node.ts";
import { startVmNode } from "../support/vm-node.ts";

const layout = (frontIn: string, workerIn: string) => oneNode("x86-64-vm", frontIn, workerIn);

test.each([
  ["microvm", "first", "second"],
  ["pc", "core", "core"],
])("on %s, %s calling %s gives the answers that wasm gives", async (machine, front, worker) => {
  // An emulated CPU takes longer than this project's watchdogs allow to reverse 4 MiB.
  const files = layout(front, worker);
  files.set("deployment.yaml", files.get("deployment.yaml").replaceAll("300ms", "60s"));
  const { call } = await startVmNode(files, { machine });
  expect(await call("front.count")).toBe(1);
  await expectUsualAnswers(call);
});

test("GRUB boots it from its ISO", async () => {
  const { call } = await startVmNode(layout("first", "second"), { machine: "pc", fromIso: true });
  expect(await call("front.count")).toBe(1);
});

test("each fault restarts its group alone, and names its line", async () => {
  const { call, crashes, logs } = await startVmNode(layout("first", "second"));
  const faults = [
    ["trap", /^worker trapped/],
    ["null", /^worker .*null pointer/],
    ["divide", /^worker .*divi/],
    ["spin", /^worker did not yield/],
    ["hoard", /^worker ran out of memory/],
    ["recurse", /^worker .*stack/],
    ["bad_result", /^worker aborted/],
  ] as const;
  for (const [index, [how, reason]] of faults.entries()) {
    expect(await call("front.count")).toBe(1);
    expect(await call("front.fail", { how })).toBe("error crashed");
    expect(crashes()).toHaveLength(index + 1);
    expect(crashes()[index], how).toMatchObject({
      group: "second",
      reason: expect.stringMatching(reason),
      source: { file: "services/worker/worker.cpp" },
    });
    await call("front.burst", { calls: 1 });
    expect(logs().at(-1)).toBe(`mark ${index + 1}`);
  }
});

test.each(["microvm", "pc"])("on %s, a kernel group's crash reboots the node", async (machine) => {
  const { call, events } = await startVmNode(layout("first", "core"), { machine });
  expect([await call("front.count"), await call("front.count")]).toEqual([1, 2]);
  expect(await call("worker.fail", { how: "trap" })).toBe("error crashed");
  expect(await call("front.count")).toBe(1);
  expect(events.filter(({ type }) => type === "booted")).toHaveLength(2);
});
