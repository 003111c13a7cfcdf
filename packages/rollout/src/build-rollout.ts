// Builds every image of a rollout, with whatever builds images here.

import { distinct } from "@ambience/basics";
import type { Diagnostic } from "@ambience/lidl-lang";
import { type ImageSummary, summaryOf } from "@ambience/wasm-node";
import type { Design } from "./change-types.ts";
import { areAlike, type Source, sketchOf } from "./changes/sketch.ts";
import { nothing } from "./lookup.ts";
import { describeOutline } from "./preview/preview.ts";
import type { ImageName, Move, Rollout, Target } from "./rollout-types.ts";
import { type Outline, type OutlinedMove, type OutlineOptions, outline } from "./waves/outline.ts";

export interface NodeImage extends ImageName {
  node: string;
  bytes: { image: Uint8Array };
}

/** With its `summary`, the preview tells how the node is replaced from the real images. */
export type RunningImage = ImageName & { summary?: ImageSummary };

type Built<T> =
  ({ ok: true } & T & { diagnostics: Diagnostic[] }) | { ok: false; diagnostics: Diagnostic[] };

export interface RolloutRequest<Image extends NodeImage> extends OutlineOptions {
  /** The release that runs, with the image of each of its nodes. Absent before the first. */
  from?: (Design & { images: ReadonlyMap<string, RunningImage> }) | undefined;
  to: Design;
  /** It is to build `replaceable` images, with the keys of those that run. */
  build(request: Source & { nodes?: string[] }): Promise<Built<{ images: Image[] }>>;
}

/** `release` has the image of each node of `to`, and `bridges` those that only waves use. */
export type BuiltRollout<Image> = Built<{ rollout: Rollout; release: Image[]; bridges: Image[] }>;

export async function buildRollout<Image extends NodeImage>(
  request: RolloutRequest<Image>,
): Promise<BuiltRollout<Image>> {
  const { from = { ...nothing, images: new Map() }, to, build, unattended, flashable } = request;
  const built = await build({ plan: to.plan, files: to.files });
  if (!built.ok) return built;
  const outdated = built.images
    .filter(({ node, identity }) => from.images.get(node)?.identity !== identity)
    .map(({ node }) => node)
    .filter((node) => areAlike(sketchOf(from, node), sketchOf(to, node)));

  // Each round gives up on bridging at least one more node, so there is a last.
  for (let unbridged: string[] = []; ; ) {
    const outlined = outline(from, to, { unattended, flashable, outdated, unbridged });
    const bridges = await buildBridges(outlined, build);
    const failed = bridges.filter(({ result }) => !result.ok);
    if (failed.length > 0) {
      unbridged = distinct([...unbridged, ...failed.map(({ node }) => node)]);
      continue;
    }
    const made = bridges.map(
      ({ source, result }) => [source, result.ok ? result.images : []] as const,
    );
    const images = new Map<Source, ReadonlyMap<string, RunningImage>>([
      [from, from.images],
      ...[...made, [to, built.images] as const].map(
        ([source, own]) => [source, byNode(own)] as const,
      ),
    ]);
    return {
      ok: true,
      rollout: assemble(outlined, (source, node) => images.get(source)?.get(node)),
      release: built.images,
      bridges: made.flatMap(([, own]) => own),
      diagnostics: built.diagnostics,
    };
  }
}

function buildBridges<Image extends NodeImage>(
  { waves, to }: Outline,
  build: RolloutRequest<Image>["build"],
) {
  const bridges = waves
    .flatMap(({ moves }) => moves)
    .flatMap(({ node, after }) => (after && after !== to ? { node, source: after } : []));
  return Promise.all(
    bridges.map(async (bridge) => ({
      ...bridge,
      result: await build({ ...bridge.source, nodes: [bridge.node] }),
    })),
  );
}

function byNode(images: readonly NodeImage[]): Map<string, RunningImage> {
  return new Map(images.map((image) => [image.node, runningImage(image)]));
}

/** What to keep of a built image, to roll out from it later. It survives JSON. */
export function runningImage({ identity, sha256, bytes }: NodeImage): RunningImage {
  return { identity, sha256, summary: summaryOf(bytes.image) };
}

function assemble(
  outlined: Outline,
  imageOf: (source: Source, node: string) => RunningImage | undefined,
): Rollout {
  const { from, to, waves, bystanders } = outlined;
  const targetOf = (source: Source, node: string): Target => {
    const image = imageOf(source, node);
    if (!image) throw new Error(`The release has no image for node ${node}.`);
    return { plan: source.plan, identity: image.identity, sha256: image.sha256 };
  };
  const toMove = (move: OutlinedMove): Move => ({
    node: move.node,
    ...(move.before && { before: targetOf(move.before, move.node) }),
    ...(move.after && { after: targetOf(move.after, move.node) }),
    starts: groupsStarted(move, to),
  });
  return {
    format: 1,
    waves: waves.map(({ stage, moves }) => ({ stage, moves: moves.map(toMove) })),
    bystanders: bystanders.map((node) => toMove({ node, before: from, after: to })),
    preview: describeOutline(outlined, (source, node) => imageOf(source, node)?.summary),
  };
}

function groupsStarted({ node, before, after }: OutlinedMove, to: Design): string[] {
  const [old, next, last] = [before, after, to].map(
    (source) => source && sketchOf(source, node)?.programs,
  );
  return [...(next ?? [])]
    .filter(([group, program]) => program !== old?.get(group) && program === last?.get(group))
    .map(([group]) => group);
}
