import type { ProjectFiles } from "@ambience/manifest-model";
import { startChildNode } from "./child-node.ts";

/** Boots a project's one node in QEMU, with no device but its console. */
export function startVmNode(files: ProjectFiles, { machine = "microvm", mebibytes = 256 } = {}) {
  const options = `-M ${machine} -m ${mebibytes} -cpu qemu64,+rdrand,+smep,+smap -accel tcg`;
  const bare = "-nodefaults -no-user-config -display none -serial stdio";
  const words = `qemu-system-x86_64 ${options} ${bare}`.split(" ");
  return startChildNode(files, (image) => [...words, "-kernel", image]);
}
