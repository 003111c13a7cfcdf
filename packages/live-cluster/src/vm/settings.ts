import { accessSync, constants } from "node:fs";
import { errorCode } from "@ambience/basics";
import { SetupError } from "@ambience/toolchain";

export interface VmSettings {
  machine: "microvm" | "pc";
  accelerator: "tcg" | "kvm";
}

export const withoutKvm = "Leave out --kvm and AMBIENCE_KVM to emulate the CPU instead";

const kvmFaults: Record<string, string> = {
  ENOENT: "this machine has no /dev/kvm",
  EACCES: "this user may not open /dev/kvm, which usually takes the group kvm",
};

/** What the environment asks for. Throws a `SetupError` if that cannot be had. */
export function readVmSettings({ AMBIENCE_VM_MACHINE, AMBIENCE_KVM } = process.env): VmSettings {
  const machine = AMBIENCE_VM_MACHINE || "microvm";
  if (machine !== "microvm" && machine !== "pc") {
    throw new SetupError(`AMBIENCE_VM_MACHINE is "${machine}". Choose microvm or pc.`);
  }
  if (/^(|0|false|no|off)$/i.test(AMBIENCE_KVM ?? "")) return { machine, accelerator: "tcg" };
  try {
    accessSync("/dev/kvm", constants.R_OK | constants.W_OK);
  } catch (error) {
    const reason = kvmFaults[errorCode(error) ?? ""] ?? error;
    throw new SetupError(`KVM cannot be used: ${reason}. ${withoutKvm}.`);
  }
  return { machine, accelerator: "kvm" };
}
