import { describe, expect, test } from "vitest";
import { edit } from "../support/edit.ts";
import { jobsProject } from "../support/jobs.ts";
import { build, simulate, wasmImagesOf } from "../support/projects.ts";
import { seconds } from "../support/trial.ts";

describe.each(["shared", "near", "far"])("with the helper in %s", (place) => {
  const files = jobsProject({ "helper, in: near": `helper, in: ${place}` });
  let images: Map<string, Uint8Array> | undefined;
  const start = async () => {
    images ??= await wasmImagesOf(files);
    return simulate(files, 1, images);
  };

  /** All that the procedure logs, then and later. Its deadline is 1 s. */
  async function logsOf(procedure: string) {
    const { call, simulation, logs } = await start();
    expect(await call(`boss.${procedure}`, {}, seconds(1))).toBe(true);
    await simulation.wait(seconds(5));
    return logs();
  }

  test("a callback gets the result, after the procedure has returned", async () => {
    expect(await logsOf("call_back")).toEqual(["returning", "count 1", "nap timeout", "both 2"]);
  });

  test("when_all waits for each, in whatever order they end, and can be stopped halfway", async () => {
    const ended = (...names) => names.flatMap((name) => [`${name} woke`, `${name} gone`]);
    expect(await logsOf("join")).toEqual([
      ...ended("first", "second", "third"),
      "first second third timeout",
      ...ended("early"),
      "late gone",
      "timeout",
    ]);
  });

  test("waiting after a long computation lets other work run, though the call has ended", async () => {
    expect(await logsOf("await_late")).toEqual(["other work", "counted 1"]);
  });

  test("a race gives its winner, and has stopped the losers by then", async () => {
    expect(await logsOf("race")).toEqual(["slow gone", "winner 1 1", "quick woke", "quick gone"]);
  });

  test("a timeout stops a task, but a call still runs", async () => {
    const expected = ["1", "timeout", "late gone", "timeout", "timeout", "3"];
    expect(await logsOf("time_out")).toEqual(expected);
  });

  test("a timeout holds though the server never waits", async () => {
    expect(await logsOf("time_out_toil")).toEqual(["20", "timeout"]);
  });

  test("cancelling gives timeout, also to one who already waits", async () => {
    expect(await logsOf("cancel")).toEqual(["timeout", "sleeper gone", "timeout", "2"]);
  });

  test("background work can be cancelled before it starts, later, and by itself", async () => {
    const expected = ["other gone", "tick 1", "tick 2", "ticker gone"];
    expect(await logsOf("cancel_background")).toEqual(expected);
  });

  test("spawned work does not inherit the deadline", async () => {
    expect(await logsOf("outlive_the_call")).toEqual(["inherited timeout", "apart 2"]);
  });

  test("plain code waits at any depth, while its group serves other calls", async () => {
    const { call, begin } = await start();
    const shallow = begin("blocker.descend", { levels: 4 });
    expect(await call("blocker.descend", { levels: 12 })).toBe(39);
    expect(await shallow).toBe(5);
    expect(await call("blocker.count")).toBe(17);
    expect(await call("blocker.interleave")).toBe("abab a0.5 b1.5");
  });

  test("a cancelled fiber runs to its end, and sends nothing more", async () => {
    const { call } = await start();
    expect(await call("blocker.cancel")).toBe("nap nap unsent cancelled");
    expect(await call("blocker.count")).toBe(1);
  });
});

test.each([
  ["overflow", "a fiber overflowed its stack"],
  ["wait_outside", "ae::wait needs a fiber: use ae::fiber, or give the class a public fiber_stack"],
])("%s ends that group alone, and says why", async (procedure, why) => {
  const { call, logs } = await simulate(jobsProject());
  expect(await call("blocker.count")).toBe(1);
  expect(await call(`blocker.${procedure}`)).toBe("error crashed");
  expect(logs()).toEqual([why]);
  expect(await call("blocker.count")).toBe(2);
});

test("a wait in a service with no fiber is warned of at its line", async () => {
  const files = jobsProject();
  const file = "services/helper/helper.cpp";
  edit(files, "co_await ae::sleep_for", "ae::wait(ae::sleep_for(1s));\n$&", file);
  expect((await build(files)).diagnostics).toMatchObject([
    { severity: "warning", code: "wait-without-fiber", file, start: { line: 8, column: 5 } },
  ]);
});

test("a stack is freed with its fiber, and one that does not fit gives busy", async () => {
  const { call } = await simulate(jobsProject());
  for (let round = 0; round < 4; round++) {
    expect(await call("blocker.start_with", { stack: 10_000_000 })).toBe(true);
  }
  expect(await call("blocker.start_with", { stack: 2 ** 32 - 1 })).toBe("error busy");
});

test("a simulated board has room for the fibers that a real one has", async () => {
  const { call } = await simulate(
    jobsProject({
      "near: { platform: nodejs": "near: { platform: microbit-v2",
      "{ node: near }": "{ node: near, memory: 28KiB }",
    }),
  );
  expect(await call("blocker.interleave")).toBe("abab a0.5 b1.5");
});

test("only a group that has fibers holds their code", async () => {
  const images = await wasmImagesOf(jobsProject({ "boss, in: shared": "boss, in: far" }));
  const mentions = (node: string) =>
    ["asyncify", "fiber"].filter((word) => Buffer.from(images.get(node) ?? []).includes(word));
  expect(mentions("near")).toEqual(["asyncify", "fiber"]);
  expect(mentions("far")).toEqual([]);
});
