import { describe, expect, test } from "vitest";
import { inspectBoard, requestProbe, usbFilters } from "../src/index.ts";
import { boardModel } from "./support/board-models.ts";
import { Bench, bench, boardOf, clock, KINDS, useVirtualClock } from "./support/flashing.ts";
import { FOREIGN_BYTE } from "./support/models/chip-model.ts";

useVirtualClock();

const inspect = ({ probe, board }: Bench) => clock.settle(inspectBoard(probe.device, board));

describe.each(KINDS)("%s with %j", (name, options) => {
  const plugIn = () => bench(name, options);

  test.each([1023, 1024, 4097])("takes an image of %i bytes", (length) =>
    plugIn().use({ length }).succeeds(),
  );

  test("only the sectors that the image needs are erased", async () => {
    const it = plugIn().use({ length: 32 * 1024 + 1 });
    await it.succeeds();
    const erasedTo = name.startsWith("stm32") ? 64 * 1024 : 36 * 1024;
    expect(it.chip.flash.subarray(32 * 1024 + 1, erasedTo).every((byte) => byte === 0xff)).toBe(
      true,
    );
    const rest = it.chip.flash.subarray(erasedTo);
    expect(rest.equals(Buffer.alloc(rest.length, FOREIGN_BYTE))).toBe(true);
  });

  test("progress runs through each phase, and no timer fires", async () => {
    const seen = [];
    await plugIn().succeeds({ onProgress: (progress) => seen.push(progress) });
    const ends = seen.filter(({ done, total }) => done === total).map(({ phase }) => phase);
    expect(ends).toEqual(["connecting", "erasing", "writing", "verifying", "starting"]);
    expect(seen.at(-2)).toEqual({ phase: "verifying", done: 2504, total: 2504 });
    expect(clock.fired).toBe(0);
  });

  test("a tab that freezes for a minute during every transfer still succeeds", async () => {
    const it = plugIn();
    it.probe.beforeTransfer.add(async () => {
      await Promise.resolve();
      clock.jump(60_000);
    });
    await it.succeeds();
    expect(clock.fired).toBeGreaterThan(100);
  });

  test("a watchdog that counts while the core is halted does not bite", async () => {
    const it = plugIn().use({ length: 24_000 });
    it.chip.startWatchdog();
    await it.succeeds();
    expect(it.chip.watchdogResets).toBe(0);
  });

  test("inspecting tells what the board holds, and does not restart it", async () => {
    const it = plugIn();
    const board = { serial: it.probe.serialNumber, chip: it.board.probe.part };
    expect(await inspect(it)).toEqual(board);
    it.expectUntouched();

    await it.succeeds();
    it.chip.onReset = () => expect.unreachable();
    const { nodeId, identity } = it.sample;
    expect(await inspect(it)).toEqual({ ...board, holds: { nodeId, identity, running: true } });
    it.chip.ram.fill(0);
    expect((await inspect(it)).holds).toEqual({ nodeId, identity, running: false });
    it.expectLeftInPeace();
    it.expectReleased();
  });

  test("another node is replaced only with consent, and an older edition without asking", async () => {
    const it = plugIn();
    await it.succeeds();
    const { image, nodeId, identity } = it.sample;
    const asked = [];
    const answering = (answer: boolean) => ({
      confirm: async (question) => asked.push(question) && answer,
    });

    it.use({ nodeId: 8 });
    await it.fails("other-node", /holds another node/);
    expect(await it.fails("other-node", /another node/, answering(false))).toHaveProperty(
      "incomplete",
      false,
    );
    expect(it.probe.flashed).toEqual(image);
    it.expectLeftInPeace();
    await it.succeeds(answering(true));
    await it.use({ nodeId: 8, edition: 1 }).succeeds(answering(false));
    const holds = { nodeId, identity, running: true };
    expect(asked).toEqual(
      Array(2).fill({ kind: "other-node", serial: it.probe.serialNumber, holds }),
    );
  });

  test("a silent node is no success, even if RAM held the same announcement", async () => {
    const it = plugIn();
    await it.succeeds();
    it.chip.boots = "silently";
    const error = await it.fails(
      "silent",
      /written and read back, but .* did not start within 5 s/,
    );
    expect(error.incomplete).toBe(false);
    it.expectLeftInPeace();
  });

  test("a node that announces another image is no success", async () => {
    const it = plugIn();
    it.chip.boots = "as-another";
    await it.fails(
      "other-image",
      new RegExp(`announced the image \\w+, not ${it.sample.identity.slice(0, 12)}`),
    );
  });

  test("a node that the old watchdog resets as it starts is waited for", async () => {
    const it = plugIn();
    const resetting = it.probe
      .pauseWhen(() => it.chip.bytesProgrammed > 0 && it.chip.running)
      .then((resume) => {
        it.chip.resetByWatchdog();
        resume();
      });
    await Promise.all([it.succeeds(), resetting]);
  });

  test.each([0, 0x20b, 0x214, 2500])(
    "a wrong byte at %i leaves no image to start",
    async (offset) => {
      const it = plugIn();
      it.chip.faults.corruptAt = offset;
      const address = (it.chip.flashStart + offset).toString(16);
      const error = await it.fails(
        "mismatch",
        new RegExp(`differs from the image at 0x${address}\\.`),
      );
      expect(error.incomplete).toBe(true);
      expect((await inspect(it)).holds).toBeUndefined();
      await it.succeeds();
    },
  );

  test("an erase that does nothing is found", async () => {
    const it = plugIn();
    it.chip.faults.failErase = true;
    await expect(it.flash()).rejects.toMatchObject({ kind: "mismatch" });
    expect(it.probe.violations.splice(0)).toEqual(["programmed flash that was not erased"]);
    await it.succeeds();
  });

  test("an erase that never ends is given up on", async () => {
    const it = plugIn();
    it.chip.faults.stayBusy = true;
    await it.fails("write-failed", /stays busy/);
    await it.succeeds();
  });

  test.each(["connecting", "erasing", "writing", "verifying", "starting"])(
    "cancelling while %s releases the board",
    async (when) => {
      const it = plugIn();
      const controller = new AbortController();
      const onProgress = ({ phase, done, total }) =>
        phase === when && 2 * done >= total && controller.abort("stop");
      await expect(it.flash({ signal: controller.signal, onProgress })).rejects.toBe("stop");
      it.expectLeftInPeace();
      it.expectReleased();
      await it.succeeds();
    },
  );

  test("cancelling ends the wait for an answer to a question", async () => {
    const it = plugIn();
    await it.succeeds();
    const controller = new AbortController();
    const confirm = () =>
      new Promise<boolean>(() => queueMicrotask(() => controller.abort("stop")));
    await expect(it.use({ nodeId: 8 }).flash({ signal: controller.signal, confirm })).rejects.toBe(
      "stop",
    );
    it.expectReleased();
  });

  test("a refused permission names the rule for this very probe, and the driver", async () => {
    const it = plugIn();
    it.probe.faults.accessDenied = true;
    const error = await it.fails("denied", name.startsWith("stm32") ? /STSW-LINK009/ : /WinUSB/);
    const ids = { disco: '"0483".*"374b"', nucleo: '"0483".*"374e"' }[name.split("-")[1]];
    expect(error.command).toMatch(new RegExp(`${ids ?? '"0d28".*"0204"'}.*/etc/udev/rules.d/`));
    it.probe.faults.accessDenied = false;
    await it.succeeds();
  });

  test("a board that another program holds is busy", async () => {
    const it = plugIn();
    it.probe.faults.claimedElsewhere = true;
    await it.fails("busy", /Another tab or program.*Close it/);
    it.probe.faults.claimedElsewhere = false;
    await it.succeeds();
  });

  test("a second use of a board is refused, and does not disturb the first", async () => {
    const it = plugIn();
    const first = it.succeeds();
    await expect(inspectBoard(it.probe.device, it.board)).rejects.toMatchObject({ kind: "busy" });
    await first;
  });

  test("a board with another id is left alone", async () => {
    const it = bench(name, { ...options, boardId: "9900" });
    await it.fails("wrong-board", new RegExp(`no ${it.board.title}: its board id is 9900`));
    it.expectUntouched();
  });

  test.each([
    ["empty", () => new Uint8Array(), /no header/],
    ["cut short", (image) => image.slice(0, -1), /2500 bytes, but its header says 2501/],
    [
      "too big for flash",
      () => new Uint8Array(1024 * 1024 + 1),
      /1048577 bytes, but flash has room/,
    ],
    ["a program of someone else's", withWord(0x200, 0), /no header/],
    ["of another format", withWord(0x204, 2), /no header/],
    ["with its table in UICR", withWord(0x208, 0x1000_1000), /no header/],
    ["announcing in UICR", withWord(0x210, 0x1000_1208), /no header/],
    ["announcing in the option register", withWord(0x210, 0x4002_3c08), /no header/],
    ["with its stack outside RAM", withWord(0, 0x2008_0000), /starts outside/],
    ["starting elsewhere", withWord(4, 0x0400_0001), /starts outside/],
  ])("an image that is %s never reaches the board", async (_, spoil, message) => {
    const it = plugIn();
    await it.fails("bad-image", message, { image: spoil(it.sample.image) });
    expect(it.probe.transferCount).toBe(0);
  });

  test("an image may not reach the block storage", async () => {
    const it = plugIn();
    const { storage, flashStart } = it.board.memory;
    await it.use({ length: storage.start - flashStart + 1 }).fails("bad-image", /has room for/);
  });
});

function withWord(offset: number, value: number) {
  return (image: Uint8Array) => {
    new DataView(image.buffer).setUint32(offset, value, true);
    return image;
  };
}

test.each([
  ["microbit-v2", "stm32f746-disco", /another kind of probe/],
  ["stm32f746-disco", "stm32f746-nucleo", /board id is 0815/],
  ["nrf52840-mdk", "microbit-v2", /board id is 1026/],
] as const)("a %s is not taken for a %s", async (real, drawn, message) => {
  const it = new Bench(boardModel(real), drawn);
  await it.fails("wrong-board", message);
  it.expectUntouched();
});

test("the chooser lists only this board's kind of probe", async () => {
  const board = boardOf("stm32f746-disco");
  const products = usbFilters(board).map(({ productId }) => productId);
  expect(products).toEqual(expect.arrayContaining([0x374b, 0x3752, 0x374e, 0x3754]));
  const usb = { requestDevice: async (options) => options };
  expect(await requestProbe(usb, boardOf("microbit-v2"))).toEqual({
    filters: [{ vendorId: 0x0d28, productId: 0x0204 }],
  });
});

test("closing the chooser is no error, but a browser that refuses USB is", async () => {
  const choose = (name: string) =>
    requestProbe(
      { requestDevice: () => Promise.reject(new DOMException("", name)) },
      boardOf("microbit-v2"),
    );
  expect(await choose("NotFoundError")).toBeNull();
  await expect(choose("SecurityError")).rejects.toThrow(/site's permissions/);
});
