// What only one probe, or one chip, can get wrong.

import { describe, expect, test } from "vitest";
import { inspectBoard } from "../src/index.ts";
import { boardModel } from "./support/board-models.ts";
import { Bench, bench, clock, useVirtualClock } from "./support/flashing.ts";
import { DaplinkModel } from "./support/models/daplink-model.ts";
import { Nrf52Model } from "./support/models/nrf52-model.ts";
import { StlinkModel } from "./support/models/stlink-model.ts";
import { Stm32f7Model } from "./support/models/stm32f7-model.ts";

useVirtualClock();

const agree = { confirm: () => true };

describe("DAPLink", () => {
  describe.each(["bulk", "control"] as const)("by %s", (transport) => {
    test.each([[[0x8c]], [[0x80]], [[0x00]], [[0x00, 0x00]], [[0x80, 0x05, 0x00, 0x06, 0x8b]]])(
      "is drained of the stale replies %j",
      (opcodes) => {
        const it = bench("microbit-v2", { transport });
        it.probe.replies.push(...opcodes.map((opcode) => [opcode, 0]));
        return it.succeeds();
      },
    );
  });

  test("firmware without WebUSB is told to update", async () => {
    const it = bench("nrf52840-mdk", { transport: "none" });
    await it.fails("old-firmware", /no WebUSB interface.*Update it/);
    it.expectUntouched();
  });
});

describe("ST-LINK", () => {
  const version = [0x29, 0x5a, 0x83, 0x04, 0x4b, 0x37];
  const zeros = (length: number) => Array(length).fill(0);

  test.each([
    ["a status", zeros(12)],
    ["a version", version],
    ["six bytes that are no version", zeros(6)],
    ["a voltage", zeros(8)],
    ["a long read", zeros(6144)],
  ])("is drained of %s", (_, reply) => {
    const it = bench("stm32f746-disco");
    it.probe.replies.push([...reply]);
    return it.succeeds();
  });

  test("a probe that still waits for the data of a write is reset", async () => {
    const it = bench("stm32f746-disco");
    const { probe } = it;
    await probe.open();
    await probe.selectConfiguration(1);
    await probe.claimInterface(0);
    probe.mode = 2;
    await probe.transferOut(1, Buffer.from("f2080000002000040000000000000000", "hex"));
    await probe.close();
    await it.succeeds();
  });

  test("a probe in its update mode is taken out of it", () => {
    const it = bench("stm32f746-disco");
    it.probe.mode = 0;
    return it.succeeds();
  });

  test.each([
    { version: { hardware: 2, debug: 24 } },
    { version: { hardware: 2, debug: 28 } },
    { version: { hardware: 3, debug: 2 } },
    { boardId: undefined },
  ] as const)("with %j it cannot tell its board, and the chip decides", (options) =>
    new Bench(boardModel("stm32f746-nucleo", options), "stm32f746-disco").succeeds(),
  );

  test("older firmware is told to update", async () => {
    const it = bench("stm32f746-disco", { version: { hardware: 2, debug: 23 } });
    await it.fails("old-firmware", /V2J23, is older than V2J24.*STSW-LINK007/);
    it.expectUntouched();
  });

  test("a chip without power is told from one that does not answer", async () => {
    const it = bench("stm32f746-nucleo");
    it.probe.volts = 0.2;
    await it.fails("no-target", /has 0.2 V.*jumper/);
    it.probe.volts = 3.3;
    await it.succeeds();
  });
});

describe("an nRF52", () => {
  test.each([
    [new Nrf52Model("nRF52840"), /has an nRF52840, but the micro:bit v2 has an nRF52833/],
    [new Stm32f7Model(), /no nRF52/],
  ])("is checked even when the board's id is right", async (chip, message) => {
    const it = new Bench(new DaplinkModel(chip, { boardId: "9904" }), "microbit-v2");
    await it.fails("wrong-chip", message, agree);
    it.expectUntouched();
  });

  test.each(["microbit-v2", "nrf52840-mdk"] as const)(
    "that is locked on a %s is erased only with consent",
    async (name) => {
      const it = bench(name);
      it.chip.locked = true;
      await expect(inspectBoard(it.probe.device, it.board)).rejects.toMatchObject({
        kind: "locked",
      });
      await it.fails("locked", /erasing all of it, stored data included/);
      await it.fails("locked", /agree/, { confirm: () => false });
      it.expectUntouched();

      const asked = [];
      await it.succeeds({ confirm: (question) => asked.push(question) > 0 });
      expect(asked).toEqual([{ kind: "locked", serial: it.probe.serialNumber }]);
      expect(it.chip.flash.at(-1)).toBe(0xff);
    },
  );

  test("of a newer revision locks when unplugged midway, and is recovered", async () => {
    const it = bench("microbit-v2");
    it.chip.locksAtPowerUp = true;
    it.probe
      .pauseWhen(() => it.chip.bytesProgrammed > 1000)
      .then((resume) => {
        it.probe.unplug();
        resume();
      });
    expect(await it.fails("unplugged", /Plug it in/)).toHaveProperty("incomplete", true);
    it.probe.plugIn();
    await it.fails("locked", /locked/);
    await it.succeeds(agree);
  });
});

describe("an STM32", () => {
  test.each([
    [{ deviceId: 0x451 }, "wrong-chip", /the STM32 with id 0x451, but .* has an STM32F746/],
    [{ flashKiB: 512 }, "wrong-chip", /512 KiB of flash, but .* has 1024/],
    [{ locked: true }, "locked", /read-protected.*STM32CubeProgrammer, set RDP to AA/],
    [{ writeProtected: 0b10 }, "locked", /Sector 1 .* write-protected.*nWRP/],
  ])("with %j is refused, whatever the user agrees to", async (state, kind, message) => {
    const it = bench("stm32f746-disco").use({ length: 33_000 });
    Object.assign(it.chip, state);
    expect(await it.fails(kind, message, agree)).toHaveProperty("incomplete", false);
    it.expectUntouched();
    expect(it.chip.debugRegisters).toEqual({ control: 0, freeze: 0 });

    Object.assign(it.chip, {
      deviceId: 0x449,
      flashKiB: 1024,
      locked: false,
      writeProtected: 0x80,
    });
    await it.succeeds();
    expect(it.chip.debugRegisters).toEqual({ control: 0, freeze: 0 });
  });

  test.each([0x01, 0x11, 0x18, 0x19])(
    "is told from a chip whose id faults with %i",
    async (status) => {
      const probe = new StlinkModel(new Nrf52Model("nRF52840"), {});
      probe.faultStatus = status;
      const it = new Bench(probe, "stm32f746-disco");
      await it.fails("wrong-chip", /has another chip/);
      it.expectUntouched();
    },
  );

  test.each([0, 0xe004_2000, 0x1001_0449])(
    "that reads as %i in its sleep is woken",
    async (word) => {
      const it = bench("stm32f746-disco");
      it.chip.rubbishInSleep = word;
      await it.succeeds();
      expect(it.chip.debugRegisters).toEqual({ control: 0, freeze: 0 });
    },
  );

  test("whose program takes the debug pins is caught under reset, but not to inspect it", async () => {
    const it = bench("stm32f746-nucleo");
    it.chip.takesDebugPins = true;
    const inspecting = clock.settle(inspectBoard(it.probe.device, it.board));
    await expect(inspecting).rejects.toMatchObject({ kind: "no-target" });
    await it.succeeds();
  });

  test("that was left held in reset is let go", () => {
    const it = bench("stm32f746-nucleo");
    it.chip.holdReset(true);
    return it.succeeds();
  });

  test("reports an error of its flash controller", async () => {
    const it = bench("stm32f746-disco");
    it.chip.failNextWrite = true;
    await it.fails("write-failed", /at 0x8000214: its status is 0x2\./);
    it.expectLeftInPeace();
    await it.succeeds();
  });
});
