// QEMU's command line. docs/guide/running.md says why each part is there.

import { requireQemu } from "@ambience/toolchain";
import type { VmSettings } from "./settings.ts";

export interface QemuOptions extends Partial<VmSettings> {
  /** The path of an ELF, or for `pc` of an ISO. */
  image: string;
  mebibytes: number;
  /** `netdev` is the value of `-netdev`, without an id. */
  cards?: { netdev: string; mac: string }[];
  /** The path of a raw file. */
  disk?: string;
  /** The disk need outlast only QEMU, and not this machine, so flushes are skipped. */
  isDiskScratch?: boolean;
}

const cpus = { tcg: "qemu64,+rdrand,+smep,+smap", kvm: "host" };
const sandbox = "on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny";

/** The program and its arguments. The machine has its console on stdio, and listens nowhere. */
export function qemuCommand(options: QemuOptions): string[] {
  const { image, mebibytes, cards = [], disk, machine = "microvm", accelerator = "tcg" } = options;
  const { program, hasSandbox } = requireQemu();
  const bus = machine === "microvm" ? "device" : "pci";
  const virtio = (kind: string, ...settings: string[]) => [
    "-device",
    [`virtio-${kind}-${bus}`, ...settings].join(),
  ];
  // Debian keeps the ROM that boots from a network in a package of its own.
  const noRom = machine === "pc" ? ["romfile="] : [];
  // Without `werror`, QEMU pauses the machine when the host's disk is full.
  const cache = options.isDiskScratch ? ",cache=unsafe" : "";
  return [
    program,
    ...["-M", machine, "-accel", accelerator, "-cpu", cpus[accelerator], "-m", `${mebibytes}`],
    ...["-nodefaults", "-no-user-config", "-display", "none", "-serial", "stdio"],
    ...(hasSandbox ? ["-sandbox", sandbox] : []),
    ...virtio("rng"),
    ...cards.flatMap(({ netdev, mac }, index) => [
      ...["-netdev", `${netdev},id=net${index}`],
      ...virtio("net", `netdev=net${index}`, `mac=${mac}`, ...noRom),
    ]),
    ...(disk
      ? [...drive(disk, `if=none,id=disk,werror=report${cache}`), ...virtio("blk", "drive=disk")]
      : []),
    ...(image.endsWith(".iso")
      ? [...drive(image, "media=cdrom"), "-boot", "d"]
      : ["-kernel", image]),
  ];
}

function drive(path: string, settings: string): string[] {
  return ["-drive", `${settings},format=raw,file.filename=${path.replaceAll(",", ",,")}`];
}
