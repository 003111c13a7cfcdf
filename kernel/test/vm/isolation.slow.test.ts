// What holds a group in the VM, and what a server sees of its client's memory:
// docs/internals/ports.md.

import { idOf } from "@ambience/manifest-model";
import { describe, expect, test } from "vitest";
import { edit } from "../support/edit.ts";
import { eventually } from "../support/linux-node.ts";
import { readProject } from "../support/projects.ts";
import { startVmNode } from "../support/vm-node.ts";

const project = () => readProject(new URL("project", import.meta.url));
const start = (options = {}) => startVmNode(project(), options);

const kernelCode = 0x10_0000n;
const apic = 0xfee0_00b0n;
const ownCode = 0x1_0000_0000n;
const ownRam = 0x1_1000_0000n;
const noAddress = 2n ** 63n;
const soundLoan = { bytes: ownRam, size: 20_000, at: 8, run: ownCode, run_size: 8192, runs: 1 };

test("whatever a group attempts, it alone is restarted", async () => {
  const { call, crashes } = await start();
  const wild = /wild pointer/;
  const attempts = [
    ["read", 0n, /null pointer/],
    ...[kernelCode, 0x80_0000n, apic, noAddress, 2n ** 64n - 8n].map((at) => ["read", at, wild]),
    // Either side of its RAM, and where it would borrow.
    ...[ownRam - 1n, ownRam + 5n * 2n ** 20n, 0x2_0000_1000n].map((at) => ["read", at, wild]),
    ["write", apic, wild],
    ["call", kernelCode, wild],
    ...["write_code", "run_constants", "run_heap"].map((what) => [what, 0n, wild]),
    ["run_stack", 0n, wild],
    ...["mask_interrupts", "use_port", "load_page_tables"].map((what) => [what, 0n, wild]),
    ["software_interrupt", 0n, /trapped/],
    ...[99n, 2n ** 32n].map((number) => ["unknown_kernel_call", number, /trapped/]),
    // The disk is for the group of devices alone.
    ...[4n, 5n, 6n].map((number) => ["unknown_kernel_call", number, /trapped/]),
    ["single_step", 3n, /trapped/],
    ["lose_stack", kernelCode + 8n, /stack/],
    ["lose_stack", noAddress + 8n, wild],
    ["large_frame", 0n, /stack/],
    ["bad_ring", 0n, /ring/],
  ];
  for (const [index, [what, address, reason]] of attempts.entries()) {
    const label = `${what} ${address}`;
    expect(await call("rogue.count"), label).toBe(1);
    await call("rogue.attempt", { what, address });
    await eventually(() => expect(crashes(), label).toHaveLength(index + 1));
    expect(crashes()[index], label).toMatchObject({
      group: "clients",
      reason: expect.stringMatching(reason),
    });
    expect(await call("keeper.count"), label).toBe(index + 1);
  }
});

test("one address is different memory in each group", async () => {
  const { call } = await start();
  const address = await call("keeper.address");
  await call("keeper.count");
  await call("rogue.attempt", { what: "write", address });
  expect(await call("keeper.count")).toBe(2);
});

test("a thread_local lasts from call to call", async () => {
  const { call } = await start();
  const count = () => call("keeper.count_in_thread");
  expect([await count(), await count()]).toEqual([101, 102]);
});

test("groups that spin share the CPU, and each keeps its own registers", async () => {
  const { call } = await start();
  const spins = ["keeper", "rogue"].map((name, index) =>
    call(`${name}.keep_registers`, { fill: 0x1111_2222n << BigInt(index * 8), preemptions: 40 }),
  );
  expect(await Promise.all(spins)).toEqual([true, true]);
  await call("keeper.keep_registers", { fill: 7, preemptions: 1 });
  expect(await call("rogue.finds_leftovers")).toBe(false);
});

test("a group that never yields leaves its neighbour answering", async () => {
  const { call } = await start();
  let hasEnded = false;
  void call("rogue.keep_registers", { fill: 1, preemptions: 2 ** 31 })
    .catch(() => {})
    .finally(() => {
      hasEnded = true;
    });
  for (let count = 1; count <= 20; count++) expect(await call("keeper.count")).toBe(count);
  expect(hasEnded).toBe(false);
});

test("a group's flags and FPU settings do not reach the kernel", async () => {
  const { call, crashes } = await start();
  const spin = call("keeper.keep_registers", { fill: 5, preemptions: 10 });
  expect([await call("rogue.disturb"), await spin, crashes()]).toEqual([1, true, []]);
});

describe("a large argument", () => {
  test("keeps its place in the page, and its neighbours never show", async () => {
    const { call } = await start();
    const cases = [
      [4095, 8193],
      [0, 8193],
      [0, 4096],
      [1, 8191],
      [100, 200_000],
    ];
    for (const [offset, size] of cases) {
      await call("rogue.prepare", { offset, size, fill: 3 });
      expect(await call("rogue.show")).toEqual({ offset, sum: 3 * size, around: 0 });
    }
  });

  test("may be one of many, at any depth", async () => {
    const { call } = await start();
    for (const [size, texts] of [
      [9000, 3],
      [9000, 40],
      [100, 200],
    ]) {
      await call("rogue.prepare", { offset: 5, size, fill: 2 });
      const sum = BigInt(2 * size * (texts + 1) + 2_000_000);
      expect(await call("rogue.show_many", { texts })).toBe(sum);
    }
  });

  test("cannot be written by its server", async () => {
    const { call, crashes } = await start();
    await call("rogue.prepare", { offset: 4095, size: 8193, fill: 1 });
    expect(await call("rogue.ask_to_deface")).toBe("error crashed");
    expect(crashes()).toMatchObject([{ group: "servers" }]);
    expect(await call("rogue.show")).toMatchObject({ sum: 8193 });
  });

  test("is gone once its server has answered", async () => {
    const { call, crashes } = await start();
    await call("rogue.prepare", { offset: 4095, size: 8193, fill: 1 });
    await call("rogue.show");
    // Another call is open meanwhile, and does not get the same address.
    await call("rogue.leave_held", { calls: 1 });
    expect(await call("keeper.reread")).toBe("error crashed");
    expect(crashes()).toMatchObject([
      { group: "servers", reason: expect.stringContaining("wild pointer") },
    ]);
  });

  test("lasts for each of several calls, whatever its client does", async () => {
    const { call } = await start();
    await call("rogue.prepare", { offset: 4095, size: 8193, fill: 1 });
    await call("rogue.leave_held", { calls: 4 });
    await eventually(async () => expect(await call("keeper.held")).toBe(4));
    expect([await call("keeper.release"), await call("keeper.release")]).toEqual([8193, 8193]);
    await call("rogue.prepare", { offset: 4095, size: 8193, fill: 2 });
    expect(await call("rogue.show")).toMatchObject({ sum: 2 * 8193 });
    expect(await call("keeper.release")).toBe(8193);
    expect(await call("rogue.attempt", { what: "read", address: 0 })).toBe("error crashed");
    await call("rogue.prepare", { offset: 0, size: 500_000, fill: 9 });
    expect(await call("keeper.release")).toBe(8193);
  });

  test("is mapped and not copied: a machine holds more of them than it has memory", async () => {
    const { call } = await startVmNode(edit(project(), "4MiB", "256MiB"), { mebibytes: 16 });
    await call("rogue.prepare", { offset: 7, size: 1_000_000, fill: 1 });
    await call("rogue.leave_held", { calls: 100 });
    await eventually(async () => expect(await call("keeper.held")).toBe(100));
    expect(await call("keeper.release")).toBe(1_000_000);
  });

  test("is copied once its client has lent as much as its memory", async () => {
    const { call, crashes } = await start();
    await call("rogue.prepare", { offset: 0, size: 1_000_000, fill: 0 });
    await call("rogue.churn", { calls: 7 });
    await eventually(async () => expect(await call("keeper.held")).toBe(7));
    for (let fill = 1; fill <= 7; fill++) expect(await call("keeper.release")).toBe(fill * 1e6);
    expect(crashes()).toEqual([]);
  });
});

test("no frame is lost to calls or to restarts", async () => {
  const { call, crashes } = await start({ mebibytes: 12 });
  for (let round = 0; round < 6; round++) {
    expect(await call("rogue.prepare", { offset: 9, size: 1_500_000, fill: 1 })).toBeNull();
    expect(await call("rogue.churn", { calls: 1 })).toBeNull();
    expect(await call("rogue.ask_to_deface")).toBe("error crashed");
    expect(await call("rogue.attempt", { what: "read", address: 0 })).toBe("error crashed");
  }
  expect(crashes().map(({ fault }) => fault)).toEqual(
    Array(6).fill(["wild_pointer", "null_pointer"]).flat(),
  );
});

test("no frame is lost to the tables of a server that has been lent more than a GiB", async () => {
  const { call, logs } = await start({ mebibytes: 8 });
  expect(await call("rogue.prepare", { offset: 0, size: 1_800_000, fill: 1 })).toBeNull();
  expect(await call("rogue.show_often", { calls: 600 })).toBeNull();
  expect([await call("rogue.show"), logs()]).toMatchObject([{ sum: 1_800_000 }, []]);
});

test("a group that uses up the machine's memory is restarted alone", async () => {
  const { call, crashes, logs } = await start({ mebibytes: 8 });
  await call("keeper.count");
  expect(await call("rogue.prepare", { offset: 0, size: 3_600_000, fill: 1 })).toBe(
    "error crashed",
  );
  expect(crashes()).toMatchObject([
    { group: "clients", reason: expect.stringContaining("memory") },
  ]);
  expect([await call("rogue.count"), await call("keeper.count")]).toEqual([1, 2]);
  expect(logs()).toEqual([expect.stringMatching(/no free memory.*-m/)]);
  // The keeper has room for this twice, and then it is the kernel that needs the client's pages.
  expect(await call("rogue.ask_for_zeros", { size: 1_200_000 })).toBe("error crashed");
  expect(crashes()[1]).toMatchObject({ group: "clients", fault: "out_of_memory" });
});

test("a group lends only what it can read, and borrows only what it was sent", async () => {
  const { call, crashes } = await start();
  const forge = (change: object) =>
    call("rogue.forge", { server: idOf("keeper"), ...soundLoan, ...change });
  const changes = [
    ...[kernelCode, 0n, noAddress, 2n ** 64n - 4096n].flatMap((at) => [{ bytes: at }, { run: at }]),
    ...[2n ** 63n, 5_000_000].map((size) => ({ size })),
    ...[12_000, 2n ** 64n - 8n].map((at) => ({ at })),
    ...[2, 17, 2n ** 60n].map((runs) => ({ runs })),
    { run_size: 2n ** 64n - 1n },
    ...[idOf("rogue"), 5].map((server) => ({ server })),
  ];
  for (const change of changes) expect([change, await forge(change)]).toEqual([change, 0n]);
  expect(await forge({})).toBe(1n);
  await call("rogue.prepare", { offset: 0, size: 8192, fill: 1 });
  await call("rogue.leave_held", { calls: 1 });
  expect([await call("rogue.steal"), crashes()]).toEqual([0, []]);
});

test("nothing is lent to an instance that the kernel serves itself", async () => {
  // A node that shares a network with a sleeper has a registry.
  const files = edit(project(), "nodes:\n", "networks: { lan: { kind: udp } }\n$&");
  const sleeper = "owl: { platform: nodejs, networks: [lan], sleep: { every: 10s, awake: 50ms } }";
  edit(files, "x86-64-vm }", `x86-64-vm, networks: [lan] }\n  ${sleeper}`);
  const { call, crashes } = await startVmNode(files, { node: "box" });
  const lendTo = (server: string) => call("rogue.forge", { ...soundLoan, server: idOf(server) });
  expect(await call("box.registry.list")).toEqual([]);
  expect([await lendTo("box.registry"), await lendTo("keeper"), crashes()]).toEqual([0n, 1n, []]);
});
