// A project as a zip: its files, and nothing of `.ambience`, so never its keys.

import { basename, join, posix } from "node:path";
import { sum } from "@ambience/basics";
import { defaultDeployment, intendedPath } from "@ambience/manifest-model";
import { isAssetPath, isFilePath, maxAssetBytes } from "@ambience/studio-api";
import {
  ERR_ENCRYPTED,
  ERR_UNSUPPORTED_COMPRESSION,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js";
import { Refusal } from "../refusal.ts";
import { lstatIfPresent, readBytes } from "./disk.ts";
import type { ProjectFolder } from "./folder.ts";
import {
  maxEntries,
  maxFileBytes,
  refuseLargeFile,
  refuseOverAssetLimits,
  refuseOverLimits,
} from "./limits.ts";

const causes = new Map([
  [ERR_ENCRYPTED, "has a password"],
  [ERR_UNSUPPORTED_COMPRESSION, "is compressed in an unusual way. Zip it again with Deflate"],
]);

/** Such as `.git`, `.Trash` and `__MACOSX`, which hold nothing of the user's project. */
const isHidden = (path: string) => /(^|\/)(\.|__MACOSX\/)/.test(path);

/** Some file systems ignore case, and none has a file and a folder of one name. */
function refuseClashes(paths: string[]): void {
  const keyOf = (path: string) => path.normalize().toLowerCase();
  const foldersAbove = (key: string) =>
    [...key.matchAll(/\//g)].map((at) => key.slice(0, at.index));
  const taken = new Set(paths.map(keyOf).flatMap(foldersAbove));
  for (const path of paths) {
    if (taken.has(keyOf(path))) throw new Refusal(422, `The zip holds ${path} twice.`);
    taken.add(keyOf(path));
  }
}

function refuseOversized(sizes: { path: string; size: number }[]): void {
  for (const { path, size } of sizes) {
    refuseLargeFile(path, size, isAssetPath(path) ? maxAssetBytes : maxFileBytes);
  }
  const texts = sizes.filter(({ path }) => !isAssetPath(path));
  refuseOverLimits(texts.length, sum(texts.map(({ size }) => size)));
  refuseOverAssetLimits(sizes.filter(({ path }) => isAssetPath(path)));
}

/** Refuses a project that could not be imported again whole. */
export async function zipProject(folder: ProjectFolder): Promise<Buffer> {
  const { files, assets, unreadable } = await folder.read();
  const sizes: { path: string; size: number }[] = [...assets];
  for (const { path, text } of files) sizes.push({ path, size: Buffer.byteLength(text) });
  // One in a wrong encoding travels as it is.
  for (const { file, message } of unreadable) {
    const stats = await lstatIfPresent(join(folder.root, file));
    if (!stats?.isFile()) throw new Refusal(422, `${file} cannot be exported: ${message}.`);
    sizes.push({ path: file, size: stats.size });
  }
  refuseOversized(sizes);

  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const path of sizes.map((each) => each.path).sort()) {
    const bytes = new Uint8Array(await readBytes(folder.root, path));
    await zip.add(`${folder.name}/${path}`, new Uint8ArrayReader(bytes));
  }
  return Buffer.from(await zip.close());
}

/** By path, with `/` between the parts whatever made the zip. */
async function entriesOf(bytes: Uint8Array): Promise<[string, FileEntry][]> {
  const zip = new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes)), {
    useWebWorkers: false,
    checkCrc32: true,
    // Checked below, where the message can name the path.
    filenameValidation: "tolerant",
  });
  const entries: [string, FileEntry][] = [];
  let count = 0;
  for await (const entry of zip.getEntriesGenerator()) {
    if (++count > maxEntries) {
      throw new Refusal(413, `A zip may hold at most ${maxEntries} entries.`);
    }
    const path = entry.filename.replaceAll("\\", "/");
    if (/^\/|^[a-z]:|(^|\/)\.\.(\/|$)/i.test(path)) {
      throw new Refusal(422, `The zip's ${JSON.stringify(path)} would lie outside the project.`);
    }
    if (!entry.directory && !path.endsWith("/")) entries.push([posix.normalize(path), entry]);
  }
  return entries;
}

/** What a zip is expected to hold. */
export interface ZipKind {
  noun: string;
  /** The file at the top of its folder. */
  marker: string;
  includes(path: string): boolean;
}

const project: ZipKind = {
  noun: "project",
  marker: defaultDeployment,
  includes: (path) => isFilePath(path) || isAssetPath(path),
};

/** The folder of the zip that holds it, with its closing slash. */
function folderIn(paths: string[], { noun, marker }: ZipKind): string {
  const manifests = paths.filter((path) => basename(path) === marker);
  const visible = manifests.filter((path) => !isHidden(path));
  const folders = (visible.length > 0 ? visible : manifests)
    .map((path) => path.slice(0, -marker.length))
    .sort((a, b) => a.length - b.length);
  const [outermost] = folders;
  if (outermost === undefined) {
    const misnamed = paths.find((path) => intendedPath(basename(path)) === marker);
    const advice = misnamed ? ` Rename its ${misnamed} to ${marker}.` : "";
    throw new Refusal(422, `The zip has no ${marker}, so it is not a ${noun}.${advice}`);
  }
  const other = folders.find((folder) => !folder.startsWith(outermost));
  if (other) throw new Refusal(422, `The zip holds several ${noun}s: ${outermost} and ${other}.`);
  return outermost;
}

export interface Unzipped {
  files: Map<string, Uint8Array>;
  skipped: string[];
}

async function unzip(bytes: Uint8Array, kind: ZipKind): Promise<Unzipped> {
  const entries = await entriesOf(bytes);
  const folder = folderIn(
    entries.map(([path]) => path),
    kind,
  );
  const wanted: { path: string; size: number; entry: FileEntry }[] = [];
  const skipped: string[] = [];
  for (const [whole, entry] of entries) {
    const path = whole.startsWith(folder) ? whole.slice(folder.length) : "";
    if (!kind.includes(path)) {
      if (!isHidden(path || whole)) skipped.push(path || whole);
      continue;
    }
    if (entry.symlink) throw new Refusal(422, `The zip's ${path} is a symbolic link.`);
    wanted.push({ path, size: entry.uncompressedSize, entry });
  }
  // The reader stops at an entry's stated size, so this bounds the unpacking too.
  refuseOversized(wanted);
  refuseClashes(wanted.map(({ path }) => path));
  const files = new Map<string, Uint8Array>();
  for (const { path, entry } of wanted) {
    files.set(path, await entry.getData(new Uint8ArrayWriter()));
  }
  return { files, skipped };
}

export function unzipFolder(bytes: Uint8Array, kind = project): Promise<Unzipped> {
  return unzip(bytes, kind).catch((error: Error) => {
    if (error instanceof Refusal) throw error;
    const cause = causes.get(error.message) ?? "is not a zip, or is damaged";
    throw new Refusal(422, `This file ${cause}.`);
  });
}
