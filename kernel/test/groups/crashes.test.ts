import { expect, test } from "vitest";
import { simulate } from "../support/projects.ts";
import { placed, seconds } from "../support/trial.ts";

test.each([
  ["trap", /^worker trapped/],
  ["null", /^worker trapped/],
  ["divide", /^worker trapped/],
  ["spin", /^worker did not yield for 2 s/],
  ["hoard", /^worker ran out of memory/],
  ["recurse", /^worker trapped/],
  ["bad_result", /^worker aborted/],
])("%s restarts that group alone", async (how, reason) => {
  const { call, events, logs } = await simulate(placed("near"));
  expect(await call("front.burst", { calls: 1 })).toBe(1);
  expect(await call("front.count")).toBe(1);

  expect(await call("front.fail", { how })).toBe("error crashed");
  expect(events.filter(({ type }) => type === "crashed")).toMatchObject([
    { group: "worker", reason: expect.stringMatching(reason) },
  ]);
  // The next call waits for the restart. The worker has lost its state, and the front has not.
  expect(await call("front.count")).toBe(1);
  await call("front.burst", { calls: 1 });
  expect(logs()).toEqual(["mark 1", "about to fail", "mark 2"]);
});

test("a crash in the kernel group reboots its node, and the next call waits for that", async () => {
  const { call, events } = await simulate(placed("trusted"));
  expect(await call("front.count")).toBe(1);
  expect(await call("worker.fail", { how: "trap" })).toBe("error crashed");
  expect(await call("worker.count")).toBe(1);
  expect(await call("front.count")).toBe(2);
  expect(events.filter(({ type, node }) => type === "booted" && node === "far")).toHaveLength(2);
});

test("a call from another node waits for a kernel group's reboot too", async () => {
  const { call } = await simulate(placed("trusted", { faults: "latency: 1ms" }));
  expect([await call("front.count"), await call("front.count_after_failing")]).toEqual([1, 1]);
});

test("procedures that have timed out make way for new calls", async () => {
  const { call, logs } = await simulate(placed("near", { platform: "microbit-v2" }));
  expect(await call("front.abandon_naps", { calls: 2000 })).toBe(true);
  expect(await call("worker.nap", { ms: 20 })).toBe(20);
  expect(await call("front.nap", { ms: 1 })).toBe(1);
  expect(logs()).toEqual([expect.stringContaining("past their deadline")]);
});

test("the kernel refuses a message over its node's limit", async () => {
  const { call } = await simulate(placed("near"));
  const limit = 4 * 1024 * 1024;
  // The count and the pointer of a span take 8 bytes.
  expect(await call("front.round_trip", { size: limit - 8 })).toBe(true);
  expect(await call("front.round_trip", { size: limit - 7 })).toBe("error too_large");
});

test("a simulated board has a board's memory and limits", async () => {
  const { call } = await simulate(placed("near", { platform: "microbit-v2" }));
  expect(await call("front.round_trip", { size: 8000 })).toBe(true);
  expect(await call("front.round_trip", { size: 17_000 })).toBe("error too_large");
  expect(await call("front.round_trip", { size: 200_000 })).toBe("error crashed");
  const succeeded = await call("front.burst", { calls: 150 }, seconds(10));
  expect(succeeded).toBeGreaterThanOrEqual(64);
});
