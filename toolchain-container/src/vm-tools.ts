// The programs for a VM node. They come from the system, as conda-forge has neither QEMU's system
// emulator nor GRUB.

import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { findProgram } from "./programs.ts";
import { SetupError } from "./setup.ts";

const qemuProgram = "qemu-system-x86_64";

export const debianPackages = {
  qemu: ["qemu-system-x86"],
  iso: ["grub-common", "grub-pc-bin", "xorriso"],
};

export function findQemu(): string | undefined {
  const chosen = process.env.AMBIENCE_QEMU;
  return findProgram(chosen?.includes("/") ? resolve(chosen) : chosen || qemuProgram);
}

export function qemuAdvice(): string {
  const chosen = process.env.AMBIENCE_QEMU;
  if (chosen) return `AMBIENCE_QEMU names no program: ${chosen}`;
  return (
    `Install it with \`sudo apt install ${debianPackages.qemu.join(" ")}\`, ` +
    "`sudo dnf install qemu-system-x86-core` or `brew install qemu`, " +
    `or set AMBIENCE_QEMU to the path of ${qemuProgram}.`
  );
}

export interface Qemu {
  program: string;
  /** Whether it was built with seccomp. */
  hasSandbox: boolean;
}

let known: Qemu | undefined;

/** Throws a `SetupError` that says what to install. */
export function requireQemu(): Qemu {
  const program = findQemu();
  if (!program) throw new SetupError(`An x86-64-vm node runs in QEMU. ${qemuAdvice()}`);
  if (known?.program !== program) {
    const { status } = spawnSync(program, ["-sandbox", "on", "-version"], { timeout: 30_000 });
    known = { program, hasSandbox: status === 0 };
  }
  return known;
}

export interface IsoTools {
  mkrescue: string;
  xorriso: string;
  /** The folder of GRUB's modules for a BIOS. */
  modules: string;
}

export const isoAdvice = `Install grub-mkrescue, GRUB's BIOS modules and xorriso: \`sudo apt install ${debianPackages.iso.join(" ")}\`.`;

export function findIsoTools(): IsoTools | undefined {
  const mkrescue = findProgram("grub-mkrescue") ?? findProgram("grub2-mkrescue");
  const xorriso = findProgram("xorriso");
  if (!mkrescue || !xorriso) return undefined;
  const modules = join(realpathSync(mkrescue), "../../lib/grub/i386-pc");
  return existsSync(join(modules, "multiboot2.mod")) ? { mkrescue, xorriso, modules } : undefined;
}
