// What a build leaves in its output folder: the images, and their generated C++ to read.

import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Plan, Platform } from "@ambience/manifest-model";
import type { BuiltImage } from "./build-types.ts";
import { sha256 } from "./cache.ts";
import { readableSources } from "./generate/readable.ts";
import { groupsOf, type LinkedImage, type NodeBuild } from "./images/node-parts.ts";

export function unwrittenImage({ node, compiler }: NodeBuild, linked: LinkedImage): BuiltImage {
  return {
    node: node.name,
    platform: node.platform.name,
    file: `${node.name}.${compiler.target === "wasm32" ? "wasm" : "elf"}`,
    sha256: sha256(linked.bytes.image),
    rebuilt: true,
    ...linked,
  };
}

export async function writeImage(
  directory: string,
  build: NodeBuild,
  linked: LinkedImage,
): Promise<BuiltImage> {
  const { plan, node, compiler, keyring } = build;
  await mkdir(directory, { recursive: true });
  const { image, hex, bin } = linked.bytes;
  const unwritten = unwrittenImage(build, linked);
  const file = resolve(directory, unwritten.file);
  const put = (name: string, content?: string | Uint8Array, mode?: number) =>
    content !== undefined && replace(join(directory, name), content, mode);
  // An image that holds keys is for its owner alone.
  const readers = keyring ? 0o700 : 0o777;
  const [rebuilt] = await Promise.all([
    replace(file, image, readers & (compiler.system === "linux" ? 0o777 : 0o666)),
    put(`${node.name}.hex`, hex, readers & 0o666),
    put(`${node.name}.bin`, bin, readers & 0o666),
    ...readableSources(plan, node, compiler.target, build.replaceable).map(([name, text]) =>
      put(name, text),
    ),
  ]);
  if (rebuilt && compiler.system === "vm") await rm(isoBeside(file), { force: true });
  return { ...unwritten, file, rebuilt };
}

export const isoBeside = (elf: string) => elf.replace(/\.elf$/, ".iso");

function imageKinds({ memory, port }: Platform): string[] {
  if (memory) return ["wasm", "elf", "hex", "bin"];
  if (port.cpu !== "x86-64") return ["wasm"];
  return port.system === "vm" ? ["wasm", "elf", "iso"] : ["wasm", "elf"];
}

/** Removes the files of nodes, groups and services that the plan no longer has. */
export async function removeStaleFiles(directory: string, plan: Plan): Promise<void> {
  const current = new Set([
    ...plan.nodes.map(({ name }) => `node.${name}.cpp`),
    ...plan.nodes.flatMap(({ name, platform }) =>
      imageKinds(platform).map((kind) => `${name}.${kind}`),
    ),
    ...plan.nodes.flatMap((node) => groupsOf(plan, node)).map(({ name }) => `group.${name}.cpp`),
    ...plan.services.map(({ name }) => `service.${name}.hpp`),
  ]);
  const names = await readdir(directory).catch(() => []);
  const isGenerated = (name: string) =>
    /^((node|group|service)\.[\w.-]+\.[ch]pp|[\w-]+\.(wasm|elf|hex|bin|iso))$/.test(name);
  const stale = names.filter((name) => isGenerated(name) && !current.has(name));
  await Promise.all(stale.map((name) => rm(join(directory, name), { force: true })));
}

/** Says whether the file changed. A rename is atomic, and does not follow a link out of here. */
export async function replace(
  file: string,
  content: string | Uint8Array,
  mode = 0o666,
): Promise<boolean> {
  const old = await readFile(file).catch(() => undefined);
  const isChanged = !old?.equals(Buffer.from(content));
  if (!isChanged && ((await stat(file)).mode & 0o077 & ~mode) === 0) return false;
  const scratch = `${file}.${randomUUID()}`;
  await writeFile(scratch, content, { flag: "wx", mode });
  await rename(scratch, file);
  return isChanged;
}
