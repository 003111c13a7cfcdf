// A kept release, for its owner. These read the records, and so need no running hub.

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { ReleaseDetail } from "@ambience/studio-api";
import { Refusal } from "../refusal.ts";
import { makeHubFolder } from "./records/kept-file.ts";
import { Records } from "./records/records.ts";

export async function readRelease(root: string, number: number): Promise<ReleaseDetail> {
  const records = await Records.open(root);
  const release = await records.release(number);
  const { plan, files } = await records.releases.designOf(release);
  const images = release.images.map(({ node, platform, identity, image }) => {
    return { node, platform, identity, sha256: image.sha256 };
  });
  const { createdAt, deployment } = release;
  return { number, createdAt, deployment, files: [...files], plan, images };
}

/** By `NODE`, or for a board also `NODE.hex` or `NODE.bin`. */
export async function readImage(root: string, number: number, name: string): Promise<Buffer> {
  const records = await Records.open(root);
  const { images } = await records.release(number);
  const files = images.flatMap(({ node, image, hex, bin }) =>
    Object.entries({ [node]: image, [`${node}.hex`]: hex, [`${node}.bin`]: bin }),
  );
  const content = new Map(files).get(name);
  if (content) return records.objects.get(content.sha256);
  const nodes = images.map(({ node }) => node).join(", ");
  throw new Refusal(404, `Release ${number} has no image ${name}. Its nodes are ${nodes}.`);
}

/** For images, which hold keys. Git ignores it, and it goes with the releases when the key is rotated. */
export async function makeDownloadsFolder(root: string): Promise<string> {
  const folder = join(await makeHubFolder(root), "downloads");
  await mkdir(folder, { recursive: true });
  return folder;
}
