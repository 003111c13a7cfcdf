import { describe, expect, test } from "vitest";
import { simulate } from "../support/projects.ts";
import { loggedValues, placed, seconds } from "../support/trial.ts";

describe.each([
  { kind: "direct", place: "shared" },
  { kind: "ipc", place: "near" },
  { kind: "network", place: "far" },
])("a $kind call", ({ kind, place }) => {
  const start = () => simulate(placed(place));

  test("takes that way", async () => {
    const { call, events } = await start();
    expect(await call("front.count")).toBe(1);
    const calls = events.filter(({ type, procedure }) => type === "call" && procedure === "count");
    expect(calls).toMatchObject([{ type: "call", client: "front", server: "worker", kind }]);
  });

  test("carries strings, records, config and errors", async () => {
    const { call } = await start();
    const text = "é\0".repeat(50);
    expect(await call("front.shout", { text })).toBe(`${text}?!`);
    expect(await call("front.annotate")).toEqual({
      text: "ab",
      marks: [-(2n ** 63n), 1n, 2n ** 63n - 1n],
    });
    expect(await call("front.refuse")).toBe("error denied");
  });

  test("carries any size, on both sides of each boundary", async () => {
    const { call } = await start();
    for (const size of [...Array(130).keys(), 879, 880, 881, 1761, 200_000]) {
      expect([size, await call("front.round_trip", { size }, seconds(120))]).toEqual([size, true]);
    }
  });

  test("inherits its deadline, however long, unless it sets a sooner one", async () => {
    const { call } = await start();
    expect(await call("front.nap", { ms: 60_000 }, seconds(61))).toBe(60_000);
    expect(await call("front.nap", { ms: 2000 }, seconds(1))).toBe("error timeout");
    expect(await call("front.nap_within", { ms: 500, limit_ms: 400 })).toBe("error timeout");
    expect(await call("front.nap_within", { ms: 500, limit_ms: 700 })).toBe(500);
    expect(await call("front.nap_within", { ms: 0, limit_ms: 0 })).toBe("error timeout");
  });

  test("times out though its server never waits", async () => {
    const { call } = await start();
    expect(await call("front.toil_within", { ms: 1, limit_ms: 200 })).toBe(1);
    expect(await call("front.toil_within", { ms: 60, limit_ms: 50 })).toBe("error timeout");
  });

  test("fails on a result that is no value of its type", async () => {
    const { call } = await start();
    expect(await call("front.not_a_member")).toBe("error failed");
  });

  test("has 5 s when there is no deadline to inherit", async () => {
    const { call, simulation } = await start();
    await simulation.wait(seconds(4.99));
    expect(await call("front.background_outcome")).toBe("waiting");
    await simulation.wait(seconds(0.02));
    expect(await call("front.background_outcome")).toBe("timeout");
  });

  test("overlaps with others in when_all", async () => {
    const { call } = await start();
    const elapsed = await call("front.nap_together", { ms: 1000 });
    expect(elapsed).toBeGreaterThanOrEqual(1002);
    expect(elapsed).toBeLessThan(1300);
    expect(await call("front.burst", { calls: 1000 }, seconds(60))).toBe(1000);
  });

  test("takes place though nobody waits for it", async () => {
    const { call } = await start();
    await call("front.count_after_dropping", { calls: 40 });
    await call("front.nap", { ms: 1000 });
    expect(await call("worker.count")).toBe(42);
  });
});

test("a long loop of direct calls lets the rest of its group run", async () => {
  const { begin, call } = await simulate(placed("shared"));
  let hasEnded = false;
  const loop = begin("front.count_up", { calls: 100_000 }).finally(() => {
    hasEnded = true;
  });
  await call("worker.ticks");
  expect(hasEnded).toBe(false);
  await call("worker.nap", { ms: 1000 });
  expect(await loop).toBe(100_000);
});

test("run starts with its instance, on virtual time", async () => {
  const { call, simulation } = await simulate(placed("near"));
  await simulation.wait(seconds(10.05));
  expect(await call("worker.ticks")).toBe(100);
});

test("a log line shows each kind of value, within a board's stack", async () => {
  const { call, logs } = await simulate(placed("near", { platform: "microbit-v2" }));
  await call("front.log_all");
  expect(logs()).toEqual(loggedValues);
});

test("a flood of log lines is cut short on a board, and says so", async () => {
  const { call, logs, simulation } = await simulate(placed("near", { platform: "microbit-v2" }));
  expect(await call("front.log_lines", { lines: 10_000 })).toBe(true);
  await simulation.wait(seconds(1));
  const kept = logs().slice(0, -1);
  expect(kept.length).toBeGreaterThan(16);
  expect(kept).toEqual([...kept.keys()].map(String));
  expect(logs().at(-1)).toMatch(/lines were dropped/);
});
