// The model against dapjs, Arm's own client, so that it and our flasher cannot share a mistake.

import dapjs from "dapjs";
import { expect, test } from "vitest";
import { flashDaplink } from "../src/index.ts";
import { MICROBIT, sampleImage } from "./support/images.ts";
import { ProbeModel } from "./support/probe-model.ts";

async function flashWithDapjs(probe, image) {
  const client = new dapjs.DAPLink(new dapjs.WebUSB(probe));
  await client.connect();
  await client.flash(image);
  await client.disconnect();
}

async function attachDapjs(probe) {
  const port = new dapjs.ADI(new dapjs.WebUSB(probe));
  await port.connect();
  return port;
}

test.each(["bulk", "control"])("dapjs leaves the same flash as we do, by %s", async (transport) => {
  const image = sampleImage(5003);
  const [ours, theirs] = [new ProbeModel({ transport }), new ProbeModel({ transport })];
  await flashDaplink(ours.device, { image, board: MICROBIT });
  await flashWithDapjs(theirs, image);

  expect(theirs.flashed).toEqual(image);
  expect(Buffer.compare(ours.firmware.chip.flash, theirs.firmware.chip.flash)).toBe(0);
  expect(theirs.firmware.chip.running).toBe(true);
  expect(theirs.violations).toEqual([]);
});

test("dapjs reads over SWD what we wrote, and erased flash after it", async () => {
  const image = sampleImage(2048);
  const probe = new ProbeModel();
  await flashDaplink(probe.device, { image, board: MICROBIT });
  const port = await attachDapjs(probe);

  expect(new Uint8Array((await port.readBlock(1024, 256)).buffer)).toEqual(image.slice(1024));
  expect(await port.readMem32(2048)).toBe(0xffff_ffff);
  expect(probe.violations).toEqual([]);
});

test("a read that runs over a 1 KiB boundary wraps", async () => {
  const probe = new ProbeModel();
  await flashWithDapjs(probe, sampleImage(2048));
  const [, wrapped] = await (await attachDapjs(probe)).readBlock(1020, 2);
  expect(wrapped).toBe(0x2002_0000);
});

test("the model refuses a host that breaks the rules of USB", async () => {
  const probe = new ProbeModel();
  await expect(probe.claimInterface(5)).rejects.toThrow("closed device");
  await probe.open();
  await probe.selectConfiguration(1);
  await expect(probe.claimInterface(3)).rejects.toThrow("protected");
  await expect(probe.transferOut(5, Uint8Array.of(0x80))).rejects.toThrow("without its interface");
  await probe.claimInterface(5);
  await expect(probe.transferOut(5, new Uint8Array(65))).rejects.toThrow("65 bytes");
  await expect(probe.transferOut(5, Uint8Array.of(0x8c, 9, 0))).rejects.toThrow("longer");
  expect(probe.violations).toHaveLength(5);
});
