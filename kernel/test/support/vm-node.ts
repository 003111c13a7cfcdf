import { writeIso } from "@ambience/image-builder";
import { type QemuOptions, qemuCommand } from "@ambience/live-cluster";
import type { ProjectFiles } from "@ambience/manifest-model";
import { isoAdvice } from "@ambience/toolchain";
import { startChildNode } from "./child-node.ts";

/** Boots a project's first node, or `node`, in QEMU, with no network or disk by default. */
export function startVmNode(
  files: ProjectFiles,
  { fromIso, node, ...options }: Partial<QemuOptions> & { fromIso?: boolean; node?: string } = {},
) {
  return startChildNode(
    files,
    async (elf, built) => {
      const image = fromIso ? await writeIso(built) : elf;
      if (!image) throw new Error(isoAdvice);
      return qemuCommand({ image, mebibytes: 256, ...options });
    },
    { nodes: node && [node] },
  );
}
