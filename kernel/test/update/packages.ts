// The files that board.hpp reads: a board's description, and packages that `sealUpdate` has made.

import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Keyring } from "@ambience/caplets";
import { idOf, slotLayoutOf } from "@ambience/manifest-model";
import { sealUpdate } from "@ambience/rollout/boards";
import { keyring, planOf } from "../support/projects.ts";
import { trial } from "../support/trial.ts";

const KiB = 1024;
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const pages = (count: number) => Array.from({ length: count }, () => 4 * KiB);

/** From the chips' manuals: the units below the storage, and the writes that a word may take. */
export const chips = {
  "microbit-v2": { units: pages(112), mostWrites: 2 },
  "nrf52840-dk": { units: pages(224), mostWrites: 2 },
  "stm32f746-nucleo": { units: [32, 32, 32, 32, 128, 256].map((n) => n * KiB), mostWrites: 60 },
};

/** By sequence number. Some end at a page's end, or leave no room there for revoked tokens. */
const sizes = { 1: 4500, 2: 1100, 3: 4200, 4: 600, 5: 4096, 6: 33 * KiB, 7: 32 * KiB - 100 };

const planFor = (platform: string) =>
  planOf(
    trial(`format: 1
networks: { usb: { kind: serial } }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  far: { platform: ${platform}, networks: [usb], updates: true }
  twin: { platform: ${platform}, networks: [usb], updates: true }
instances:
  worker: { service: worker, in: far, config: { suffix: "" } }
`),
  );

/** Noise, with a stretch that looks erased. Its first word is its size. */
function imageOf(seed: string, size: number): Buffer {
  const noise = createHash("shake128", { outputLength: size }).update(seed).digest();
  noise.fill(0xff, 100, 140).writeUInt32LE(size);
  return noise;
}

/** As much of a board's ELF as `sealUpdate` reads. */
export function fileOf(node: string, images: Buffer[]): Buffer {
  const tail = words(idOf(node), ...images.map(({ length }) => length), 1);
  const noLines = [words(0, 1), Buffer.from("AELN")];
  return Buffer.concat([...images, Buffer.alloc(32), tail, Buffer.from("AESL"), ...noLines]);
}

export async function writePackages(folder: string, platform: keyof typeof chips): Promise<void> {
  await mkdir(folder);
  const put = (name: string, ...parts: Uint8Array[]) =>
    writeFile(join(folder, name), Buffer.concat(parts));
  const plan = planFor(platform);
  const board = plan.nodes.find(({ name }) => name === "far").platform;
  const { records, recordSize, slots, slotSize } = slotLayoutOf(board);
  const borders = [board.memory.flashStart];
  for (const unit of chips[platform].units) borders.push(borders.at(-1) + unit);
  await put(
    "board",
    words(...records, recordSize, ...slots, slotSize, idOf("far"), idOf(platform)),
    keyring.nodeRoot("far"),
    words(chips[platform].mostWrites, ...borders),
  );

  async function seal(name: string, sequence: number, size: number, changes = {}) {
    const request = { keyring, plan, node: "far", sequence, revoked: [], ...changes };
    const images = [0, 1].map((slot) => imageOf(`${name} ${slot}`, size + 32 * slot));
    const sealed = sealUpdate({ ...request, image: fileOf(request.node, images) });
    const ids = request.revoked.map(({ id }) => Buffer.from(id, "hex"));
    await put(name, sealed);
    for (const [slot, image] of images.entries()) await put(`${name}.${slot}`, image, ...ids);
    return Buffer.from(sealed);
  }
  for (const [name, size] of Object.entries(sizes)) await seal(name, Number(name), size);
  await seal("with-revoked", 2, 600, { revoked: [{ id: "11".repeat(8), instance: "worker" }] });
  await seal("other-node", 9, 600, { node: "twin" });
  await seal("other-platform", 9, 600, { plan: planFor("nrf52840-mdk") });
  await seal("other-project", 9, 600, { keyring: new Keyring(new Uint8Array(32)) });
  await seal("too-large", 9, slotSize - 252);

  // An old package, to which its courier has given a new number and a checksum to match.
  const renumbered = await seal("renumbered", 2, 600);
  renumbered.writeUInt32LE(9, 16);
  createHash("sha256").update(renumbered.subarray(0, 164)).digest().copy(renumbered, 164, 0, 4);
  await put("renumbered", renumbered);
}
