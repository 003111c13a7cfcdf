// A disc that a BIOS boots: GRUB, which loads a VM's ELF by Multiboot 2.

import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { findIsoTools, type IsoTools } from "@ambience/toolchain";
import type { BuiltImage } from "./build-types.ts";
import { isoBeside, replace } from "./output.ts";

/** Puts an ISO beside a VM's written image, and gives its path. Nothing, without the tools. */
export async function writeIso({ file, bytes }: BuiltImage): Promise<string | undefined> {
  const path = isoBeside(file);
  const old = await readFile(path).catch(() => undefined);
  const tools = findIsoTools();
  const isCurrent = old?.includes(Buffer.from(bytes.image));
  const iso = isCurrent ? old : tools && (await makeIso(bytes.image, tools));
  if (!iso) return undefined;
  await replace(path, iso, 0o600);
  return path;
}

async function makeIso(image: Uint8Array, tools: IsoTools): Promise<Uint8Array> {
  // Only its owner can enter it, and the image holds keys.
  const folder = await mkdtemp(join(tmpdir(), "ambience-iso-"));
  try {
    await mkdir(join(folder, "disc/boot/grub"), { recursive: true });
    await writeFile(join(folder, "disc/boot/node.elf"), image);
    await writeFile(join(folder, "disc/boot/grub/grub.cfg"), "multiboot2 /boot/node.elf\nboot\n");
    const options = [
      ...[`--directory=${tools.modules}`, `--xorriso=${tools.xorriso}`, "--output=node.iso"],
      ...["--install-modules=normal multiboot2", "--fonts=", "--locales=", "--themes="],
    ];
    const env = { ...process.env, TMPDIR: folder };
    await promisify(execFile)(tools.mkrescue, [...options, "disc", "-no-pad"], {
      cwd: folder,
      env,
    });
    return await readFile(join(folder, "node.iso"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
