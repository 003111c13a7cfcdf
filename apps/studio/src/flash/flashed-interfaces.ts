// Keeps what each flashed image serves and calls, and warns while the lidl has moved away from it.

import type { Diagnostic } from "@ambience/lidl-lang";
import { create } from "zustand";
import { useProject } from "../project/project.ts";
import { usePorts } from "../run/serial/ports.ts";
import type { FlashedImage } from "./board-memory.ts";
import { brokenInterfaces } from "./broken-interfaces.ts";
import { heldBy } from "./freshness.ts";
import { boardMemory, recordOf, remember } from "./known-boards.ts";

/** Beside the one that the board is known to hold. Any of them may be copied to it as a file. */
const maxImages = 4;

export const useBrokenInterfaces = create<{ warnings: Diagnostic[] }>(() => ({ warnings: [] }));

export function rememberImage(node: string, { identity, procedures }: FlashedImage): void {
  const { board, images = [] } = recordOf(node) ?? {};
  const held = [board?.identity, heldBy(node)?.identity];
  const kept = images
    .filter((each) => each.identity !== identity)
    .filter((each, index) => index < maxImages - 1 || held.includes(each.identity));
  remember(node, { images: [{ identity, procedures }, ...kept] });
}

function update(): void {
  const { project, model } = useProject.getState();
  const nodes = model.manifest.nodes.flatMap(({ name, location }) => {
    const image = recordOf(name)?.images?.find((each) => each.identity === heldBy(name)?.identity);
    return image ? { name, location, procedures: image.procedures } : [];
  });
  const warnings = brokenInterfaces(project, nodes);
  if (JSON.stringify(warnings) !== JSON.stringify(useBrokenInterfaces.getState().warnings)) {
    useBrokenInterfaces.setState({ warnings });
  }
}

export function watchFlashedInterfaces(): void {
  useProject.subscribe(update);
  usePorts.subscribe(update);
  boardMemory.store.subscribe(update);
  update();
}
