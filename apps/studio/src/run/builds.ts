import type { ImageSummary } from "@ambience/studio-api";
import { isUnsaved } from "../documents/documents.ts";
import type { FlashedImage } from "../flash/board-memory.ts";
import { proceduresOn } from "../flash/broken-interfaces.ts";
import { documents, isSource, sync, useProject } from "../project/project.ts";
import { build, failureOf, unreachable } from "../server.ts";
import { useRun } from "./state.ts";

/** Why the server, which builds what is on disk, would not now build what the user sees. */
export function saveObstacle(): string | undefined {
  const { online, refusal } = sync.store.getState();
  if (!online) return refusal ?? unreachable;
  const [path] = documents.all().find(([at, each]) => isSource(at) && isUnsaved(each)) ?? [];
  return path && `${path} is not saved.`;
}

export async function saveForBuilding(): Promise<void> {
  await sync.flush();
  const obstacle = saveObstacle();
  if (obstacle) throw new Error(obstacle);
}

export type BoardImage = ImageSummary & FlashedImage;

/** Builds real images from the text that the user sees. */
export async function buildForBoards(
  nodes: string[],
  signal?: AbortSignal,
  onProgress: (message: string) => void = () => {},
): Promise<BoardImage[]> {
  await saveForBuilding();
  const { sources, deployment } = useProject.getState();
  const outcome = await build(
    { sim: false, deployment, nodes },
    ({ message }) => onProgress(message),
    signal,
  );
  const images = outcome.type === "built" ? outcome.images : [];
  if (sources === useProject.getState().sources) {
    useRun.setState(({ boardImages }) => ({
      flashProblems: outcome.diagnostics,
      boardImages: new Map([...boardImages, ...images.map((it) => [it.node, it] as const)]),
    }));
  }
  if (outcome.type === "failed") throw new Error(failureOf(outcome));
  return images.map((image) => ({ ...image, procedures: proceduresOn(outcome.plan, image.node) }));
}
