// A real image that has a boot loader, flashed through the models of the probes.

import { slotLayoutOf } from "@ambience/manifest-model";
import { expect, test } from "vitest";
import { imagesOf, planOf } from "../../../kernel/test/support/projects.ts";
import { trial } from "../../../kernel/test/support/trial.ts";
import { flashBoard, inspectBoard } from "../src/index.ts";
import { boardModel } from "./support/board-models.ts";
import { boardOf } from "./support/flashing.ts";

test.each(["microbit-v2", "stm32f746-nucleo"] as const)(
  "a %s is known by the slot that it runs from, until flashing resets its record",
  async (platform) => {
    const files = trial(`format: 1
networks: { usb: { kind: serial } }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  far: { platform: ${platform}, networks: [usb], updates: true }
`);
    const [{ bytes, identity, updates }] = await imagesOf(files, { sim: false, nodes: ["far"] });
    const node = planOf(files).nodes.find(({ name }) => name === "far");
    const { records, recordSize, slots } = slotLayoutOf(node.platform);
    const [probe, board] = [boardModel(platform), boardOf(platform)];
    const { flashStart, storage } = board.memory;
    const { loader, record, slot, secondSlot, updater } = updates;
    expect(loader + record + slot + secondSlot).toBe(storage.start - flashStart);
    expect(updater).toBeGreaterThan(0);

    const holds = { nodeId: node.id, identity, running: true };
    expect((await flashBoard(probe.device, { board, image: bytes.bin })).holds).toEqual(holds);
    expect((await inspectBoard(probe.device, board)).holds).toEqual(holds);

    // As an update leaves it: another image announces itself from the second slot.
    const { flash, ram, core, header } = probe.chip;
    const [first, second] = slots.map((address) => address - flashStart);
    const table = header.table - first + second;
    flash.copy(flash, second, first, header.size);
    flash.writeUInt32LE(flashStart + table, second + 0x208);
    flash.fill(0xab, table + 8, table + 40);
    ram.fill(0xab, header.announcement + 4, header.announcement + 36);
    const otherUnit = flash.subarray(records[1] - flashStart).subarray(0, recordSize);
    otherUnit.fill(0);
    core.vectorTable = slots[1];
    const updated = { ...holds, identity: "ab".repeat(32) };
    expect((await inspectBoard(probe.device, board)).holds).toEqual(updated);

    expect((await flashBoard(probe.device, { board, image: bytes.bin })).holds).toEqual(holds);
    expect(otherUnit.every((byte) => byte === 0xff)).toBe(true);
    expect(probe.violations).toEqual([]);
  },
);
