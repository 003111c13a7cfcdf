// `.ambience/hub/releases/NUMBER.json`: each is signed, and names its texts, plan and images by hash.

import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type Content,
  content,
  count,
  hex,
  openSigned,
  PROTOCOL_VERSION,
  type Signer,
  signed,
  version,
} from "@ambience/agent/protocol";
import type { BuiltImage } from "@ambience/image-builder";
import type { Plan } from "@ambience/manifest-model";
import type { Design } from "@ambience/rollout";
import { z } from "zod";
import { damaged, KeptFile } from "./kept-file.ts";
import type { ObjectStore } from "./object-store.ts";

const folderName = "releases";
const pathOf = (number: number) => `${folderName}/${number}.json`;

const release = z.object({
  version,
  number: count,
  createdAt: count,
  deployment: z.string(),
  /** As pairs of a path and a text. */
  files: content,
  plan: content,
  images: z.array(
    z.object({
      node: z.string(),
      platform: z.string(),
      identity: hex(32),
      image: content,
      hex: content.optional(),
      bin: content.optional(),
    }),
  ),
});
export type Release = z.infer<typeof release>;

export type Image = Pick<BuiltImage, "node" | "platform" | "identity" | "sha256" | "bytes">;

export interface Draft extends Design {
  number: number;
  deployment: string;
  images: Image[];
}

export function contentsOf({ files, plan, images }: Release): Content[] {
  return [
    files,
    plan,
    ...images.flatMap(({ image, hex, bin }) => [image, hex ?? [], bin ?? []]),
  ].flat();
}

export class Releases {
  readonly #hubFolder: string;
  readonly #objects: ObjectStore;

  constructor(hubFolder: string, objects: ObjectStore) {
    this.#hubFolder = hubFolder;
    this.#objects = objects;
  }

  /** Its record is written last, so one that is there is whole. */
  async add({ number, deployment, files, plan, images }: Draft, signer: Signer): Promise<Release> {
    const objects = this.#objects;
    const added: Release = {
      version: PROTOCOL_VERSION,
      number,
      createdAt: Date.now(),
      deployment,
      files: await objects.putJson([...files]),
      plan: await objects.putJson(plan),
      images: await this.putImages(images),
    };
    await mkdir(join(this.#hubFolder, folderName), { recursive: true, mode: 0o700 });
    await this.#file(number).write(signer.sign("release", added));
    return added;
  }

  async putImages(images: Image[]): Promise<Release["images"]> {
    const stored: Release["images"] = [];
    for (const { node, platform, identity, bytes } of images) {
      const image = await this.#objects.put(bytes.image);
      const hex = bytes.hex && (await this.#objects.put(bytes.hex));
      const bin = bytes.bin && (await this.#objects.put(bytes.bin));
      stored.push({ node, platform, identity, image, hex, bin });
    }
    return stored;
  }

  async read(number: number, signingKey: string): Promise<Release> {
    const stored = await this.#file(number).read();
    if (!stored) throw damaged(pathOf(number), "it is missing");
    let found: Release;
    try {
      found = openSigned(signingKey, "release", stored, release);
    } catch {
      throw damaged(pathOf(number), "its signature does not hold");
    }
    if (found.number !== number) throw damaged(pathOf(number), `it is release ${found.number}`);
    return found;
  }

  planOf({ plan }: { plan: Content }): Promise<Plan> {
    return this.#objects.getJson(plan.sha256);
  }

  async designOf(of: Release): Promise<Design> {
    const files = await this.#objects.getJson<[string, string][]>(of.files.sha256);
    return { plan: await this.planOf(of), files: new Map(files) };
  }

  imagesOf({ images }: Release): Promise<Image[]> {
    return Promise.all(
      images.map(async ({ node, platform, identity, image: { sha256 } }) => {
        const bytes = { image: await this.#objects.get(sha256) };
        return { node, platform, identity, sha256, bytes };
      }),
    );
  }

  /** Rejects if anything that it names is damaged. */
  async check(of: Release): Promise<void> {
    for (const { sha256 } of contentsOf(of)) await this.#objects.get(sha256);
  }

  async keepOnly(numbers: number[]): Promise<void> {
    const wanted = numbers.map(pathOf);
    for (const name of await readdir(join(this.#hubFolder, folderName)).catch(() => [])) {
      const path = `${folderName}/${name}`;
      if (!wanted.includes(path)) await rm(join(this.#hubFolder, path), { force: true });
    }
  }

  #file(number: number) {
    return new KeptFile(this.#hubFolder, pathOf(number), signed);
  }
}
