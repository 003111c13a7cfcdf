// The files of a folder or a zip that an import may need, and the zip that its result travels in.

import { sum } from "@ambience/basics";
import { joinPath, limits } from "@ambience/python-manifests";
import {
  BlobReader,
  BlobWriter,
  TextReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { refuseLargeZip } from "../../controls/transfer.ts";
import { formatBytes } from "../../wording.ts";

export interface Upload {
  /** Of the folder, or of the zip without its extension. */
  name: string;
  files: Map<string, Uint8Array>;
}

interface Candidate {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** The manifests and interfaces, and what comes along with an export. */
const wanted =
  /\.(py|lidl|ya?ml)$|(^|\/)(services\/.+\.(cpp|h|hh|hpp|hxx|in[cl]|ipp)|pictures\/[^/]+\.pgm|README\.md)$/;
const ignored = /(^|\/)(\.git|node_modules|__MACOSX)\//;
const options = { useWebWorkers: false };

async function readWanted(candidates: Candidate[]): Promise<Map<string, Uint8Array>> {
  const needed = candidates.filter(({ path }) => wanted.test(path) && !ignored.test(path));
  const small = needed.filter(({ size }) => size <= limits.fileBytes);
  const bytes = sum(small.map(({ size }) => size));
  if (needed.length > limits.files || bytes > limits.totalBytes) {
    const most = `${limits.files} files and ${formatBytes(limits.totalBytes)}`;
    throw new Error(`An import here reads at most ${most}. Use \`ambience import\` for this one.`);
  }
  // A large file is refused by its size alone, and only if the import comes to need it.
  const tooLarge = new Uint8Array(limits.fileBytes + 1);
  const files = new Map(needed.map(({ path }): [string, Uint8Array] => [path, tooLarge]));
  for (const { path, read } of small) files.set(path, await read());
  return files;
}

export async function readFolder(picked: File[]): Promise<Upload> {
  const candidates = picked.map((file) => ({
    path: file.webkitRelativePath,
    size: file.size,
    read: async () => new Uint8Array(await file.arrayBuffer()),
  }));
  return { name: candidates[0]?.path.split("/")[0] ?? "", files: await readWanted(candidates) };
}

export async function readZip(zip: File): Promise<Upload> {
  refuseLargeZip(zip);
  const damaged = () => {
    throw new Error(`${zip.name} is not a zip, is damaged or has a password.`);
  };
  const reader = new ZipReader(new BlobReader(zip), { ...options, checkCrc32: true });
  const entries = (await reader.getEntries().catch(damaged)).filter((entry) => !entry.directory);
  const pathOf = ({ filename }: { filename: string }) =>
    filename.replaceAll("\\", "/").replace(/^\.\//, "");
  const files = await readWanted(
    entries.map((entry) => ({
      path: pathOf(entry),
      size: entry.uncompressedSize,
      read: () => entry.getData(new Uint8ArrayWriter()).catch(damaged),
    })),
  );
  followLinks(files, entries.filter(({ symlink }) => symlink).map(pathOf));
  return { name: zip.name.replace(/\.zip$/i, ""), files };
}

/** Deployments share files by symbolic links, which a zip holds as the text of their targets. */
function followLinks(files: Map<string, Uint8Array>, links: string[]): void {
  for (const link of links.filter((each) => files.has(each))) {
    const written = new TextDecoder().decode(files.get(link));
    const path = joinPath(`/${link}/..`, written).slice(1);
    const target = links.includes(path) ? undefined : files.get(path);
    if (!target) {
      throw new Error(`The zip's ${link} is a link to something other than a file in it.`);
    }
    files.set(link, target);
  }
}

export async function zipOf(files: ReadonlyMap<string, string>): Promise<File> {
  const zip = new ZipWriter(new BlobWriter(), { ...options, level: 0 });
  for (const [path, text] of files) await zip.add(path, new TextReader(text));
  return new File([await zip.close()], "imported.zip");
}
