import type { BuiltImage } from "@ambience/image-builder";
import type { Plan } from "@ambience/manifest-model";
import type { GeneratedFile } from "@ambience/studio-api";

/** What an output folder would know of the last build. A lab writes none, to spare its disk. */
export class KeptOutputs {
  #plan: Plan | undefined;
  #hashes = new Map<string, string>();

  /** Gives the images back, marked as `rebuilt` only if they have changed. */
  keep(plan: Plan, images: BuiltImage[]): BuiltImage[] {
    const before = this.#hashes;
    const kept = [...before].filter(([node]) => plan.nodes.some(({ name }) => name === node));
    this.#plan = plan;
    this.#hashes = new Map([...kept, ...images.map(({ node, sha256 }) => [node, sha256] as const)]);
    return images.map((image) => ({ ...image, rebuilt: before.get(image.node) !== image.sha256 }));
  }

  async generated(sim: boolean): Promise<GeneratedFile[]> {
    const plan = this.#plan;
    if (!plan) return [];
    const { readableSources } = await import("@ambience/image-builder");
    const sources = plan.nodes.flatMap((node) =>
      readableSources(plan, node, sim ? "wasm32" : node.platform.port.cpu),
    );
    return [...new Map(sources)]
      .map(([path, text]) => ({ path, text }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
