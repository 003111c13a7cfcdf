import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { forEachInParallel } from "./parallel.ts";
import { cacheDirectory } from "./setup.ts";
import { ensureToolchain } from "./toolchain.ts";

export interface NativeProgram {
  sources: readonly string[];
  includes?: readonly string[];
  /** Given to every compilation and to the link, after the defaults. */
  flags?: readonly string[];
  output: string;
}

const defaultFlags = [
  "-std=c++20",
  "-gline-tables-only",
  "-fno-omit-frame-pointer",
  "-fsanitize=address,undefined",
  "-fno-sanitize-recover=all",
];

const unusedMillis = 7 * 24 * 3600 * 1000;

/**
 * Builds a test program for this machine, under ASan and UBSan. It may include
 * `<doctest/doctest.h>`. A failure's message holds what the compiler said.
 */
export async function compileNative(program: NativeProgram): Promise<void> {
  const { sources, includes = [], flags = [], output } = program;
  const { prefix, id } = await ensureToolchain();
  const bin = join(prefix, "bin");
  const clang = (...args: string[]) =>
    promisify(execFile)(join(bin, "clang++"), [...defaultFlags, ...args, ...flags], {
      env: { PATH: bin },
      maxBuffer: 2 ** 28,
    });
  const cache = join(cacheDirectory(), "native");
  await mkdir(cache, { recursive: true });
  const settings = JSON.stringify([id, defaultFlags, flags.map(withFileRead)]);

  /** Kept under the hash of its preprocessed text, less the folders, which differ from run to run. */
  async function objectOf(source: string): Promise<string> {
    const folders = [...includes, dirname(source)].map((folder) => resolve(folder));
    const paths = folders.flatMap((folder) => [`-I${folder}`, `-ffile-prefix-map=${folder}=.`]);
    const { stdout } = await clang(...paths, "-E", source);
    const text = folders.reduce((rest, folder) => rest.replaceAll(folder, "."), stdout);
    const hash = createHash("sha256").update(settings).update(text).digest("hex");
    const object = join(cache, `${hash}.o`);
    const now = new Date();
    await utimes(object, now, now).catch(async () => {
      const scratch = `${object}.${randomUUID()}`;
      await clang(...paths, "-c", source, "-o", scratch);
      await rename(scratch, object);
    });
    return object;
  }

  const objects: string[] = [];
  await forEachInParallel([...sources.entries()], async ([index, source]) => {
    objects[index] = await objectOf(source);
  });
  await mkdir(dirname(output), { recursive: true });
  await clang("-fuse-ld=lld", ...objects, "-o", output);
  await removeUnused(cache);
}

/** Of a list of exemptions, what counts is what it says. */
function withFileRead(flag: string): string {
  return flag.replace(/(?<=^-fsanitize-ignorelist=).*/, (path) => readFileSync(path, "utf8"));
}

async function removeUnused(cache: string): Promise<void> {
  for (const name of await readdir(cache)) {
    const used = await stat(join(cache, name)).catch(() => undefined);
    if (used && used.mtimeMs < Date.now() - unusedMillis)
      await rm(join(cache, name), { force: true });
  }
}
