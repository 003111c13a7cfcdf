import { existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { idOf } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { eventually, procFile, startLinuxNode } from "../support/linux-node.ts";
import { readProject, scratchFolder } from "../support/projects.ts";

const MiB = 2 ** 20;
/** Of `lane` in ports/linux/lanes.hpp. */
const [LANE_HEAD_BYTES, LANE_BYTES] = [69_632, 69_632 + 32 * MiB];

const project = readProject(new URL("project", import.meta.url));

async function start() {
  const node = await startLinuxNode(project);
  expect(await node.call("bystander.count")).toBe(1);
  expect(await node.call("rogue.count")).toBe(2);
  return node;
}

const statusOf = (pid: number, field: string) =>
  RegExp(`^${field}:\\s+(\\w+)`, "m").exec(procFile(pid, "status"))?.[1];

const wakeUps = (pid: number) =>
  Number(statusOf(pid, "voluntary_ctxt_switches")) +
  Number(statusOf(pid, "nonvoluntary_ctxt_switches"));

const descriptorsOf = (pid: number) =>
  readdirSync(`/proc/${pid}/fd`)
    .map((name) => `/proc/${pid}/fd/${name}`)
    .map((path) => ({ path, target: readlinkSync(path) }));

/** The sizes of what a process has mapped for writing, with their addresses. */
const writableOf = (pid: number) =>
  [...procFile(pid, "maps").matchAll(/^(\w+)-(\w+) rw-s/gm)].map(([, from, to]) => ({
    address: Number.parseInt(from, 16),
    size: Number.parseInt(to, 16) - Number.parseInt(from, 16),
  }));

/** The rogue is the only group with 64 MiB, and the keeper the only one with two lanes to write. */
function processesOf({ groupPids }: { groupPids(): number[] }) {
  const lanesOf = (pid: number) => writableOf(pid).filter(({ size }) => size === LANE_BYTES);
  const rogue = groupPids().find((pid) => writableOf(pid).some(({ size }) => size > 64 * MiB));
  const keeper = groupPids().find((pid) => lanesOf(pid).length === 2);
  return { keeper, rogue, lane: lanesOf(rogue)[0].address };
}

test("a group has no descriptors but its doorbells", async () => {
  const { groupPids } = await start();
  expect(groupPids()).toHaveLength(3);
  const targets = groupPids().flatMap((pid) => descriptorsOf(pid).map(({ target }) => target));
  expect(new Set(targets)).toEqual(new Set(["anon_inode:[eventfd]"]));
});

test("a system call of its own crashes a group, and does nothing", async () => {
  const { call, crashes } = await start();
  const path = join(await scratchFolder(), "made");
  const attempts = "create_file socket fork map unprotect print sync old_abi".split(" ");
  for (const what of attempts) {
    expect([what, await call("rogue.attempt", { what, path })]).toEqual([what, "error crashed"]);
  }
  expect(existsSync(path)).toBe(false);
  expect(crashes().map(({ group }) => group)).toEqual(attempts.map(() => "wild"));
  expect(await call("bystander.count")).toBe(3);
});

test("an idle node never wakes", async () => {
  const { call, pid, groupPids } = await start();
  await call("rogue.count_up", { calls: 1000 }, 3_600_000_000);
  const sample = () =>
    [pid, ...groupPids()].map((each) => [statusOf(each, "State"), wakeUps(each)]);
  await eventually(async () => {
    const before = sample();
    await setTimeout(500);
    expect(sample()).toEqual(before.map(([, count]) => ["S", count]));
  });
});

test("calls between groups leave the kernel asleep", async () => {
  const { call, pid } = await start();
  const before = wakeUps(pid);
  expect(await call("rogue.count_up", { calls: 5000 })).toBe(5002);
  expect(wakeUps(pid) - before).toBeLessThan(500);
});

test.each([
  { target: "rogue.send", values: { as_buffer: false }, copies: 1, extra: 0 },
  { target: "rogue.send", values: { as_buffer: true }, copies: 0, extra: 0 },
  { target: "rogue.send_twice", values: {}, copies: 0, extra: 100 },
])("$target of $values makes $copies copies", async ({ target, values, copies, extra }) => {
  const { call, pid, groupPids } = await start();
  const size = 3 * MiB;
  await call("rogue.prepare", { size, fill: 1 });
  // Nothing that large has been freed yet, so each copy takes pages that were never used.
  const shared = descriptorsOf(pid).find((each) => each.target.startsWith("/memfd:"));
  const bytesInUse = () =>
    [pid, ...groupPids()].reduce(
      (total, each) => total + 1024 * Number(statusOf(each, "RssAnon")),
      512 * statSync(shared.path).blocks,
    );
  const before = bytesInUse();
  expect(await call(target, values)).toBe(size + extra);
  expect((bytesInUse() - before) / size).toBeCloseTo(copies, 1);
});

test("a server reads a buffer in place, and cannot write to it", async () => {
  const { call, crashes } = await start();
  await call("rogue.prepare", { size: 10_000, fill: 1 });
  await call("rogue.leave_held", { as_buffer: true, free: false });
  await call("rogue.leave_held", { as_buffer: false, free: false });
  await call("rogue.fill", { fill: 2 });
  expect(await call("keeper.release")).toEqual([10_000, 20_000]);

  expect(await call("rogue.ask_to_deface")).toBe("error crashed");
  expect(crashes()).toMatchObject([{ group: "kept" }]);
  expect(await call("rogue.send", { as_buffer: true })).toBe(10_000);
});

test("a buffer outlives its owner while a call is reading it", async () => {
  const { call } = await start();
  for (const fill of [1, 2, 3]) {
    await call("rogue.prepare", { size: 10_000, fill });
    await call("rogue.leave_held", { as_buffer: true, free: true });
  }
  expect(await call("keeper.release")).toEqual([10_000, 20_000, 30_000]);
});

test("arguments outlive their client, through more restarts than there are banks", async () => {
  const { call, crashes } = await start();
  const fills = [1, 2, 3, 4, 5, 6];
  for (const fill of fills) {
    await call("rogue.prepare", { size: 10_000, fill });
    await call("rogue.leave_held", { as_buffer: true, free: false });
    await call("rogue.leave_held", { as_buffer: false, free: false });
    await eventually(async () => expect(await call("keeper.held")).toBe(2 * fill));
    await call("rogue.crash");
  }
  expect(await call("keeper.release")).toEqual(fills.flatMap((fill) => [fill * 1e4, fill * 1e4]));
  expect(crashes()).toHaveLength(fills.length);
});

test("a flood gets busy, and starves no other group", async () => {
  const { call, crashes } = await start();
  const flood = call("rogue.flood", { calls: 5000 });
  await eventually(async () => expect(await call("keeper.held")).toBe(4096));
  expect(await call("bystander.count")).toBe(3);
  await call("keeper.release");
  expect(await flood).toBe(5000 - 4096);
  expect(crashes()).toEqual([]);
});

test("a server refuses an entry that was changed in the lane", async () => {
  const node = await start();
  const { call, crashes } = node;
  const { keeper, lane } = processesOf(node);
  await call("rogue.prepare", { size: 10_000, fill: 1 });
  const outcomes = {};
  for (const how of ["address", "size", "loan", "loan_count", "instance"]) {
    process.kill(keeper, "SIGSTOP");
    await eventually(() => expect(statusOf(keeper, "State")).toBe("T"));
    const forged = call("rogue.forge", { how, lane, instance: idOf("unwired") });
    await call("rogue.mailbox");
    process.kill(keeper, "SIGCONT");
    outcomes[how] = await forged;
  }
  expect(outcomes).toEqual({
    address: "error incompatible",
    size: "error too_large",
    loan: "error incompatible",
    loan_count: "error incompatible",
    instance: "error denied",
  });
  expect(crashes()).toEqual([]);
});

test.each([
  { what: "lane's counters", at: "lane", offset: 0, size: 192, survives: false },
  { what: "lane's entries", at: "lane", offset: 192, size: 65_536, survives: true },
  { what: "messages as they are read", at: "lane", offset: LANE_HEAD_BYTES + 16, size: 1200 },
  { what: "mailbox's counters", at: "mailbox", offset: 0, size: 8, survives: false },
  { what: "mailbox", at: "mailbox", offset: 0, size: 1800 },
])("a group that scribbles over its $what harms nobody else", async (target) => {
  const node = await start();
  const { call, crashes, events } = node;
  for (const seed of [1, 2, 3]) {
    await call("rogue.prepare", { size: 0, fill: 0 });
    const base = target.at === "lane" ? processesOf(node).lane : await call("rogue.mailbox");
    const values = { address: Number(base) + target.offset, size: target.size, seed, rounds: 100 };
    const outcome = await call("rogue.scribble", values, target.survives ? 20e6 : 1e6);
    if (target.survives !== undefined) expect(outcome === true).toBe(target.survives);
    await restartRogue(node);
  }
  expect(await call("bystander.count")).toBe(3);
  expect(await call("rogue.count")).toBe(4);
  expect(crashes().filter(({ group }) => group !== "wild")).toEqual([]);
  expect(events.filter(({ type }) => type === "booted")).toHaveLength(1);
});

/** Gives the rogue a fresh life, whatever state it is in. */
async function restartRogue(node: Awaited<ReturnType<typeof start>>) {
  await eventually(() => process.kill(processesOf(node).rogue, "SIGKILL"));
  await eventually(async () => expect(await node.call("rogue.mailbox")).toBeTypeOf("bigint"));
}
