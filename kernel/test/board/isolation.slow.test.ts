// What contains a group on a board, with real images in Renode: docs/internals/ports.md.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { idOf, platforms } from "@ambience/manifest-model";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startBoardNode } from "../support/board-node.ts";
import { edit } from "../support/edit.ts";
import { clumsyProject, mishaps, reportOf } from "../support/mishaps.ts";
import { readProject } from "../support/projects.ts";

const ROGUE = "services/rogue/rogue.cpp";
const project = readProject(new URL("project", import.meta.url));

/** With the service whose crashes every platform must report alike. */
function projectOn(platform: string) {
  const files = new Map([...clumsyProject(platform), ...project]);
  const ward = "ward: { node: board, memory: 12KiB, watchdog: 50ms, backoff: 10ms }";
  edit(files, "microbit-v2", platform);
  edit(files, "groups:\n", `$&  ${ward}\n`);
  return edit(files, "instances:\n", "$&  victim: { service: clumsy, in: ward }\n");
}

function lineOf(mishap: string) {
  const lines = project.get(ROGUE).split("\n");
  return { file: ROGUE, line: lines.findIndex((each) => each.endsWith(`// ${mishap}`)) + 1 };
}

/** Of the bytes 0, 1, 2 and so on. */
const sumUpTo = (size: number) =>
  Array.from({ length: size }, (_, index) => index & 0xff).reduce((a, b) => a + b, 0);

// `noAlarm` is a write that silences the timer, so that the kernel sleeps for ever.
const boards = [
  { platform: "microbit-v2", noAlarm: { address: 0x4000_a308, value: 0xffff_ffff } },
  { platform: "stm32f746-disco", noAlarm: { address: 0x4000_0c00, value: 0 } },
];

// Side by side, as much of their time is spent asleep.
describe.concurrent.each(boards)("on a $platform", (board) => {
  describe.sequential("in Renode", () => testIsolation(board));
});

function testIsolation({ platform, noAlarm }: (typeof boards)[number]) {
  const { memory } = platforms.find(({ name }) => name === platform);
  let board: Awaited<ReturnType<typeof startBoardNode>>;
  let folder: string;
  const call = (target: string, values = {}) => board.call(target, values);
  const crashes = () => board.eventsOf("crashed");

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "ambience-test-"));
    board = await startBoardNode(projectOn(platform), folder);
  });
  afterAll(() => Promise.all([board?.cluster.stop(), rm(folder, { recursive: true })]));
  beforeEach(() => {
    board.events.length = 0;
  });

  /** Checks that the other groups go on counting from where they were, and the node with them. */
  async function sparingNeighbours(action: () => Promise<void>) {
    const count = () => Promise.all(["keeper", "neighbour"].map((each) => call(`${each}.count`)));
    const before = await count();
    await action();
    expect(await count()).toEqual(before.map((each) => each + 1));
    expect(board.eventsOf("booted")).toEqual([]);
  }

  async function expectCrash(what: string, address: number, reason: string, line?: object) {
    board.events.length = 0;
    const outcome = await call("rogue.suffer", { what, address });
    expect([what, address, outcome]).toEqual([what, address, "error crashed"]);
    expect(crashes()).toMatchObject([
      { group: "wild", reason: expect.stringMatching(`${reason}$`), ...(line && { source: line }) },
    ]);
  }

  test("memory is copied, moved and filled at any alignment", async () => {
    expect(await call("keeper.wrong_copies")).toBe(0);
  });

  test("a thread_local is its group's own", async () => {
    const counts = [];
    for (const each of ["keeper", "keeper", "neighbour"]) {
      counts.push(await call(`${each}.count_in_thread`));
    }
    expect(counts).toEqual([101, 102, 101]);
  });

  describe("a fault", () => {
    test("is reported as on other platforms", () =>
      sparingNeighbours(async () => {
        for (const what of mishaps) await call("victim.suffer", { what });
        expect(crashes()).toMatchObject(mishaps.map(reportOf));
        const [{ groups }] = await board.cluster.metrics();
        const { length } = mishaps;
        expect(groups).toContainEqual(
          expect.objectContaining({ calls: length, errors: length, restarts: length }),
        );
      }));

    test.each([
      ["null_in_coroutine", "a null pointer"],
      ["run_ram", "a wild pointer"],
      ["write_code", "a wild pointer"],
      ["breakpoint", "trapped"],
      ["mask_interrupts", "did not yield for 200 ms"],
      ["recurse", "a stack overflow"],
      ["huge_frame", "a stack overflow"],
    ])("by %s ends only that group", (what, reason) =>
      sparingNeighbours(() => expectCrash(what, 0, reason, lineOf(what))),
    );

    // An nRF52's SysTick stands still while the CPU sleeps, and Renode's does not.
    if (platform === "microbit-v2") {
      test("ends a group whose sleep stops the tick", () =>
        sparingNeighbours(async () => {
          const slowTick = (divider: number) =>
            board.cluster.emulatorOf("board").monitor(`nvic Divider ${divider}`);
          await slowTick(1_000_000);
          await expectCrash("doze", 0, "did not yield for 200 ms").finally(() => slowTick(1));
        }));
    }

    test("follows any reach for the kernel, a neighbour, the table or the hardware", () =>
      sparingNeighbours(async () => {
        const { data, code } = await call("keeper.locate");
        const [kernelCode, table] = [5000, board.image.flash - 4].map(
          (at) => memory.flashStart + at,
        );
        const [peripheral, mpuControl, bitBand] = [0x4000_0000, 0xe000_ed94, 0x2200_0000];
        const forbidden = [data, code & ~3, kernelCode, table, memory.ramStart + 4000];
        for (const address of [
          ...forbidden,
          memory.storage.start,
          peripheral,
          mpuControl,
          bitBand,
        ]) {
          await expectCrash("read", address, "a wild pointer", lineOf("read"));
        }
        for (const address of [data, memory.ramStart + 4000, peripheral, mpuControl]) {
          await expectCrash("write", address, "a wild pointer", lineOf("write"));
        }
        for (const address of [code, kernelCode + 1, 0x3000_0001]) {
          await expectCrash("jump", address, "a wild pointer", lineOf("jump"));
        }
      }));

    test("while stacking writes nothing", () =>
      sparingNeighbours(async () => {
        const { data } = await call("keeper.locate");
        for (const what of ["call_on_stack", "spin_on_stack"]) {
          for (const stack of [data + 16, memory.ramStart + 3072, 0]) {
            await expectCrash(what, stack, "a stack overflow");
          }
        }
      }));

    test("ends a group that lies to the kernel", () =>
      sparingNeighbours(async () => {
        for (const number of [99, 256]) await expectCrash("bad_call", number, "trapped");
        await expectCrash("bad_ring", 0, "corrupted its rings");
        await expectCrash("bad_payload", memory.ramStart, "corrupted its rings");
        expect(board.logs()).toEqual([]);
      }));
  });

  describe("time slices", () => {
    /** Between its two log lines, so without the time that the call took to come and go. */
    function churnMicrosOf(instance: string) {
      const [began, ended] = board.eventsOf("log").filter((each) => each.instance === instance);
      return ended.micros - began.micros;
    }

    /** The rounds of `churn` that take about this much of the emulated CPU. */
    async function roundsFor(millis: number) {
      const rounds = 1_000_000;
      await call("keeper.churn", { pattern: 0, rounds });
      const micros = churnMicrosOf("keeper");
      board.events.length = 0;
      return Math.round((rounds * millis * 1000) / micros);
    }

    test("keep every register, and count only a group's own time against it", async () => {
      const rounds = await roundsFor(120);
      const churners = ["neighbour", "keeper", "driver"];
      const kept = churners.map((each, index) =>
        call(`${each}.churn`, { pattern: 0x1111_0000 * (index + 1), rounds }),
      );
      expect(await Promise.all(kept)).toEqual([true, true, true]);
      expect(churnMicrosOf("neighbour"), "longer than its watchdog").toBeGreaterThan(200_000);
    });

    test("let calls, sleeps and deadlines go on beside a group that computes", async () => {
      const rounds = await roundsFor(1900);
      const pattern = 0x5ec2_e700;
      // Its watchdog is the rogue's, 200 ms.
      const churning = call("neighbour.churn", { pattern, rounds });
      await board.until("log");
      const [napped, counted, ...registers] = await Promise.all([
        call("keeper.nap", { milliseconds: 10 }),
        call("rogue.count_up", { calls: 20 }),
        call("keeper.registers"),
        call("driver.registers"),
      ]);
      expect(await churning).toBe("error crashed");
      expect(napped).toBeLessThan(20_000);
      expect(counted).toBeLessThan(40_000);
      // Neither the churner's, nor the status that the other of the two has just set.
      for (const seen of registers) {
        expect(seen.filter((word) => word >>> 8 === pattern >>> 8)).toEqual([]);
        expect(seen.at(-1)).toBe(0);
      }
    });
  });

  describe("a buffer", () => {
    test.each([
      [256, "whole_buffer", true],
      [3000, "whole_buffer", true],
      [255, "whole_buffer", false],
      [1024, "part_of_buffer", false],
      [1024, "plain_vector", false],
    ])("of %i bytes as a %s is in place: %s", async (size, how, inPlace) => {
      const sums = [sumUpTo(size), 607];
      expect(await call("rogue.send", { size, how })).toEqual([
        { sum: sums[0], in_place: inPlace },
        { sum: sums[1], in_place: true },
      ]);
      const direct = await call("near-rogue.send", { size, how });
      expect(direct.map(({ sum }) => sum)).toEqual(sums);
    });

    test("is copied on a narrowed wire, so that its length is checked", async () => {
      const send = (size: number) => call("limited.send", { size, how: "whole_buffer" });
      expect((await send(300))[0]).toEqual({ sum: sumUpTo(300), in_place: false });
      expect(await send(301)).toBe("error denied");
    });

    test.each(["write", "read_before", "read_after", "keep"])(
      "crashes a server that would %s",
      async (how) => {
        const counted = await call("near.count");
        const answer = await call("rogue.tempt", { size: 2600, how });
        if (how === "keep") expect(answer).toBe(5);
        expect(how === "keep" ? await call("keeper.read_kept") : answer).toBe("error crashed");
        expect(crashes()).toMatchObject([
          { group: "kept", reason: expect.stringMatching("a wild pointer") },
        ]);
        expect(await call("near.count")).toBe(counted + 1);
      },
    );

    test("cannot be made of memory that is not the lender's", async () => {
      const [own, theirs] = [await call("near.locate"), await call("neighbour.locate")];
      const offer = (address: number, size: number, server = idOf("keeper")) =>
        call("rogue.offer", { server, address, size });
      const start = own.data & ~255;
      expect(await offer(start, 256)).toBe(true);
      const refused = [
        await offer(theirs.data & ~255, 256),
        await offer(memory.ramStart, 256),
        await offer(start + 32, 256),
        await offer(start, 0xffff_ff00),
        await offer(start, 256, 12345),
      ];
      expect(refused).toEqual(refused.map(() => false));
    });

    test("outlives its call's deadline and its client, and is copied when regions run out", async () => {
      await expectCrash("trap", 0, "trapped", lineOf("trap"));
      const room = await call("rogue.flood_heap");
      const fills = [1, 2, 3, 4, 5, 6];
      const addresses = [];
      for (const fill of fills) {
        addresses.push(await call("rogue.leave_held", { size: 1000, fill }));
        if (fill % 2 === 0) await expectCrash("trap", 0, "trapped");
        expect(await call("rogue.flood_heap")).toBeLessThan(room - 800);
      }
      const seen = (await call("keeper.release")).sort((a, b) => a.sum - b.sum);
      expect(seen.map(({ sum }) => sum)).toEqual(fills.map((fill) => 1000 * fill));
      const inPlace = seen.map(({ address }, index) => address === addresses[index]);
      expect([...inPlace.slice(0, 3), inPlace.at(-1)]).toEqual([true, true, true, false]);
      expect(await call("rogue.flood_heap")).toBeGreaterThan(room - 200);
    });
  });

  test("a kernel group reaches the storage, and no other group's memory", async () => {
    const { data } = await call("keeper.locate");
    expect(await call("driver.peek", { address: memory.storage.start })).toBeTypeOf("number");
    expect(await call("driver.peek", { address: data })).toBe("error crashed");
    await board.until("booted");
  });

  test("the hardware's watchdog spares a kernel that is idle, and restarts one that hangs", async () => {
    await sparingNeighbours(async () => {
      expect(await call("keeper.nap", { milliseconds: 8500 })).toBeGreaterThanOrEqual(8_500_000);
    });
    expect(await call("driver.poke", noAlarm)).toBe(true);
    await board.until("booted");
    expect(crashes()).toEqual([]);
    expect(await call("keeper.count")).toBe(1);
  });
}
