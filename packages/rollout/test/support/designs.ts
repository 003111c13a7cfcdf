// Small projects that are planned and never compiled.

import { createHash } from "node:crypto";
import { formatDiagnostic } from "@ambience/lidl-lang";
import { loadProject } from "@ambience/manifest-model";
import { lineTrailer } from "../../../image-builder/src/images/line-tables.ts";
import { type Source, sketchOf } from "../../src/changes/sketch.ts";
import {
  buildRollout,
  type Design,
  type NodeImage,
  type RolloutRequest,
  runningImage,
} from "../../src/index.ts";

const texts = {
  "interfaces/farm.lidl": "namespace farm;\nservice sensor { sample() -> u32; }\n",
  "services/probe/service.yaml":
    "implements: farm::sensor\nconfig: { gain: { type: u8, default: 1 } }\n",
  "services/relay/service.yaml": "implements: farm::sensor\nneeds: { next: farm::sensor }\n",
  "services/mixer/service.yaml":
    "implements: farm::sensor\nneeds: { left: farm::sensor, right: farm::sensor }\n",
  "services/probe/probe.cpp": "",
  "services/relay/relay.cpp": "",
  "services/mixer/mixer.cpp": "",
};

/** A file whose text is `undefined` is left out. */
export function tryDesign(manifest: string, others: Record<string, string | undefined> = {}) {
  const all = Object.entries({ ...texts, ...others, "deployment.yaml": manifest });
  const files = new Map(all.filter(([, text]) => text !== undefined));
  const { plan, diagnostics } = loadProject(files);
  return { design: plan && { plan, files }, problems: diagnostics.map(formatDiagnostic) };
}

export function designOf(manifest: string, others?: Record<string, string | undefined>): Design {
  const { design, problems } = tryDesign(manifest, others);
  if (!design) throw new Error(problems.join("\n"));
  return design;
}

/** Hosts in a row, `a` to `d`, each of which hears only the next. */
export const row = `format: 1
networks: { ab: { kind: udp }, bc: { kind: udp }, cd: { kind: udp } }
nodes:
  a: { platform: nodejs, networks: [ab] }
  b: { platform: nodejs, networks: [ab, bc] }
  c: { platform: nodejs, networks: [bc, cd] }
  d: { platform: nodejs, networks: [cd] }
`;

/** A gateway, and two boards that it can update. */
export const field = `format: 1
networks: { usb: { kind: serial }, air: { kind: radio } }
nodes:
  hub: { platform: nodejs, networks: [usb] }
  near: { platform: nrf52840-dk, networks: [usb, air], updates: true }
  far: { platform: nrf52840-dk, networks: [air], updates: true }
`;

/** Each is such as "x in a", "r in g > x" or "m in b > x y". */
export function placing(site: string, ...instances: string[]): string {
  const entries = instances.map((text) => {
    const [name, , place, , first, second] = text.split(" ");
    if (second) {
      return `${name}: { service: mixer, in: ${place}, deps: { left: ${first}, right: ${second} } }`;
    }
    if (first) return `${name}: { service: relay, in: ${place}, deps: { next: ${first} } }`;
    return `${name}: { service: probe, in: ${place} }`;
  });
  return `${site}instances:\n${entries.map((entry) => `  ${entry}\n`).join("")}`;
}

/** Stands in for the compiler: an image is a trailer, whose identity follows from its sketch. */
export async function pretendToBuild({ nodes, ...source }: Source & { nodes?: string[] }) {
  const images = (nodes ?? source.plan.nodes.map(({ name }) => name)).map((node) => {
    const { summary } = sketchOf(source, node);
    const identity = createHash("sha256").update(summary.identity).digest("hex");
    const image = lineTrailer(identity, [], summary.parts);
    return { node, identity, sha256: identity, bytes: { image } };
  });
  return { ok: true as const, images, diagnostics: [] };
}

export async function pretendRollout(
  from: Design | undefined,
  to: Design,
  options: Partial<RolloutRequest<NodeImage>> = {},
) {
  const built = from ? (await pretendToBuild(from)).images : [];
  const images = new Map(built.map((image) => [image.node, runningImage(image)]));
  const request = { from: from && { ...from, images }, to, build: pretendToBuild, ...options };
  const result = await buildRollout(request);
  if (!result.ok) throw new Error("The rollout was not built.");
  return result.rollout;
}
