import { writeIso } from "@ambience/image-builder";
import { type QemuOptions, qemuCommand } from "@ambience/live-cluster";
import type { ProjectFiles } from "@ambience/manifest-model";
import { isoAdvice } from "@ambience/toolchain";
import { startChildNode } from "./child-node.ts";

/** Boots a project's one node in QEMU, with no network or disk unless it is given them. */
export function startVmNode(
  files: ProjectFiles,
  { fromIso, ...options }: Partial<QemuOptions> & { fromIso?: boolean } = {},
) {
  return startChildNode(files, async (elf, built) => {
    const image = fromIso ? await writeIso(built) : elf;
    if (!image) throw new Error(isoAdvice);
    return qemuCommand({ image, mebibytes: 256, ...options });
  });
}
