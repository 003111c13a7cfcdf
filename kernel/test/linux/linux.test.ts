import { describe, expect, test } from "vitest";
import { edit } from "../support/edit.ts";
import { eventually, procFile, startLinuxNode } from "../support/linux-node.ts";
import { expectUsualAnswers, oneNode } from "../support/one-node.ts";
import { loggedValues } from "../support/trial.ts";

const layout = (frontIn: string, workerIn: string) => oneNode("linux", frontIn, workerIn);

describe.each([
  { name: "microkernel", front: "first", worker: "second", processes: 2 },
  { name: "monolithic", front: "first", worker: "core", processes: 1 },
  { name: "two kernel groups", front: "annex", worker: "core", processes: 0 },
  { name: "unikernel", front: "core", worker: "core", processes: 0 },
])("$name", ({ front, worker, processes }) => {
  test("gives the answers that wasm gives", async () => {
    const { call, groupPids } = await startLinuxNode(layout(front, worker));
    expect(await call("front.count")).toBe(1);
    expect(groupPids()).toHaveLength(processes);
    await expectUsualAnswers(call);
  });
});

test("a log line reads as it does in wasm", async () => {
  const { call, logs } = await startLinuxNode(layout("first", "second"));
  await call("front.log_all");
  expect(logs()).toEqual(loggedValues);
});

test.each([
  ["trap", /^worker trapped/],
  ["null", /^worker trapped/],
  ["divide", /^worker trapped/],
  ["spin", /^worker did not yield/],
  ["hoard", /^worker ran out of memory/],
  ["recurse", /^worker trapped/],
  ["bad_result", /^worker aborted/],
])("%s restarts that group alone", async (how, reason) => {
  const { call, crashes, groupPids, logs } = await startLinuxNode(layout("first", "second"));
  expect(await call("front.burst", { calls: 1 })).toBe(1);
  expect(await call("front.count")).toBe(1);
  const [, front] = groupPids();

  expect(await call("front.fail", { how })).toBe("error crashed");
  expect(crashes()).toMatchObject([{ group: "second", reason: expect.stringMatching(reason) }]);
  // The next call waits for the restart. The worker has lost its state, and the front has not.
  expect(await call("front.count")).toBe(1);
  await call("front.burst", { calls: 1 });
  await eventually(() => expect(logs()).toEqual(["mark 1", "about to fail", "mark 2"]));
  expect(groupPids()).toEqual([front, expect.any(Number)]);
});

test("calls that have timed out do not fill a lane for good", async () => {
  const { call } = await startLinuxNode(layout("first", "second"));
  for (let round = 0; round < 5; round++) {
    expect(await call("front.abandon_naps", { calls: 1500 })).toBe(true);
  }
  await eventually(async () => expect(await call("front.nap", { ms: 1 })).toBe(1));
});

test("a server that crashes as it starts ends its calls in crashed", async () => {
  const files = layout("first", "second");
  const source = "services/worker/worker.cpp";
  edit(files, " public:", "$&\n  worker() { __builtin_trap(); }", source);
  const { call } = await startLinuxNode(files);
  expect([await call("front.count"), await call("front.count")]).toEqual(
    Array(2).fill("error crashed"),
  );
});

test("a service may have megabytes of initialised data", async () => {
  const files = layout("first", "second");
  const source = "services/worker/worker.cpp";
  edit(files, " public:", "$&\n  worker() { if (large[0] != 7) __builtin_trap(); }", source);
  edit(files, /^/, "volatile char large[6 << 20] = {7};\n", source);
  expect(await (await startLinuxNode(files)).call("front.count")).toBe(1);
});

test.each(["trap", "spin", "recurse"])("%s in a kernel group reboots the node", async (how) => {
  const { call, events, groupPids } = await startLinuxNode(layout("first", "core"));
  expect(await call("front.count")).toBe(1);
  const [front] = groupPids();
  expect(await call("worker.fail", { how })).toBe("error crashed");
  expect(await call("front.count")).toBe(1);
  expect(events.filter(({ type }) => type === "booted")).toHaveLength(2);
  expect(groupPids()).toHaveLength(1);
  expect(groupPids()).not.toContain(front);
});

/** A process that nobody has waited for yet is gone too. */
function isGone(pid: number): boolean {
  try {
    return /^State:\s+[ZX]/m.test(procFile(pid, "status"));
  } catch {
    return true;
  }
}

test.each([
  { how: "its input ends", end: (child) => child.stdin.end(), status: [0, null] },
  { how: "it is killed", end: (child) => child.kill("SIGKILL"), status: [null, "SIGKILL"] },
])("no process outlives the kernel when $how", async ({ end, status }) => {
  const { call, child, ended, groupPids } = await startLinuxNode(layout("first", "second"));
  await call("front.count");
  const groups = groupPids();
  expect(groups.map(isGone)).toEqual([false, false]);
  end(child);
  expect(await ended).toEqual(status);
  await eventually(() => expect(groups.map(isGone)).toEqual([true, true]));
});
