import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { forEachInParallel } from "./parallel.ts";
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

/**
 * Builds a test program for this machine, under ASan and UBSan. It may include
 * `<doctest/doctest.h>`. A failure's message holds what the compiler said.
 */
export async function compileNative(program: NativeProgram): Promise<void> {
  const { sources, includes = [], flags = [], output } = program;
  const bin = join((await ensureToolchain()).prefix, "bin");
  const clang = (args: string[]) =>
    promisify(execFile)(join(bin, "clang++"), [...defaultFlags, ...args, ...flags], {
      env: { PATH: bin },
      maxBuffer: 16 * 2 ** 20,
    });

  await mkdir(dirname(output), { recursive: true });
  const scratch = await mkdtemp(`${output}-objects-`);
  const units = sources.map((source, index) => ({ source, object: join(scratch, `${index}.o`) }));
  try {
    await forEachInParallel(units, ({ source, object }) =>
      clang([...includes.map((folder) => `-I${folder}`), "-c", source, "-o", object]),
    );
    await clang(["-fuse-ld=lld", ...units.map(({ object }) => object), "-o", output]);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
