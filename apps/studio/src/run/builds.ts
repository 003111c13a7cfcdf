import { formatDiagnostic } from "@ambience/lidl-lang";
import type { ImageSummary } from "@ambience/studio-api";
import { isUnsaved } from "../documents/documents.ts";
import { documents, isSource, sync } from "../project/project.ts";
import { type BuildOutcome, build, unreachable } from "../server.ts";
import { useRun } from "./state.ts";

/** Why the server, which builds what is on disk, would not now build what the user sees. */
export function saveObstacle(): string | undefined {
  if (!sync.store.getState().online) return unreachable;
  const [path] = documents.all().find(([at, each]) => isSource(at) && isUnsaved(each)) ?? [];
  return path && `${path} is not saved.`;
}

export function failureOf({ message, diagnostics }: Extract<BuildOutcome, { type: "failed" }>) {
  const first = diagnostics.find(({ severity }) => severity === "error");
  return message ?? (first ? formatDiagnostic(first) : "The build failed.");
}

/** Builds one node's real image from the text that the user sees. */
export async function buildForFlashing(
  node: string,
  signal: AbortSignal,
  onProgress: (message: string) => void,
): Promise<ImageSummary> {
  await sync.flush();
  const obstacle = saveObstacle();
  if (obstacle) throw new Error(obstacle);
  const outcome = await build({ sim: false, nodes: [node] }, signal, ({ message }) =>
    onProgress(message),
  );
  useRun.setState({ flashProblems: outcome.diagnostics });
  if (outcome.type === "failed") throw new Error(failureOf(outcome));
  const image = outcome.images.find((each) => each.node === node);
  if (!image) throw new Error(`The build made no image for ${node}.`);
  useRun.setState(({ boardImages }) => ({ boardImages: new Map(boardImages).set(node, image) }));
  return image;
}
