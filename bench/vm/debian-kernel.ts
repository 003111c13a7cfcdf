// Debian's kernel for VMs, unpacked into the user's cache. Nothing is installed.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDirectory, SetupError } from "@ambience/toolchain";
import { aptUpdate, mayUseApt } from "../../scripts/apt.ts";
import { ensureDebianPackages } from "../harness/debian.ts";

const run = (cwd: string, [program = "", ...words]: string[], input?: Uint8Array) =>
  execFileSync(program, words, { cwd, input, stdio: "pipe", maxBuffer: 2 ** 28 });

/** The ELF file inside a bzImage, by Linux's x86 boot protocol. Its size follows it. */
function payloadOf(bzImage: Buffer) {
  const start = (bzImage.readUInt8(0x1f1) + 1) * 512 + bzImage.readUInt32LE(0x248);
  return bzImage.subarray(start, start + bzImage.readUInt32LE(0x24c) - 4);
}

/** The newest in apt's lists, which may be missing or old. */
function newestKernel() {
  const words = ["depends", "linux-image-cloud-amd64"];
  const { stdout } = spawnSync("apt-cache", words, { encoding: "utf8" });
  const [name, release] = /linux-image-(\d\S+)/.exec(stdout) ?? [];
  if (!name) return undefined;
  const folder = join(cacheDirectory(), name);
  const kernel = { compressed: join(folder, "vmlinuz"), elf: join(folder, "vmlinux") };
  return { name, release, folder, kernel, isUnpacked: existsSync(kernel.elf) };
}

/** `compressed` is the file that Debian ships, and `elf` the same kernel for booting by PVH. */
export async function debianKernel(scratch: string) {
  await ensureDebianPackages("lz4");
  if (!newestKernel()?.isUnpacked && mayUseApt()) await aptUpdate();
  const newest = newestKernel();
  if (!newest) throw new SetupError("apt knows no linux-image-cloud-amd64. Run `apt-get update`.");
  const { name, release, folder, kernel, isUnpacked } = newest;
  if (isUnpacked) return kernel;

  run(scratch, ["apt-get", "download", name]);
  run(scratch, ["sh", "-c", "dpkg-deb --fsys-tarfile linux-image-*.deb | tar -x ./boot"]);
  const bzImage = await readFile(join(scratch, "boot", `vmlinuz-${release}`));
  await mkdir(folder, { recursive: true });
  await writeFile(kernel.compressed, bzImage);
  await writeFile(`${kernel.elf}.part`, run(scratch, ["lz4", "-dc"], payloadOf(bzImage)));
  await rename(`${kernel.elf}.part`, kernel.elf);
  return kernel;
}
