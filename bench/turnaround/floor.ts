import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { serviceHeader } from "@ambience/image-builder";
import type { ProjectFiles, ServiceDefinition } from "@ambience/manifest-model";
import { ensureToolchain, targetFlags } from "@ambience/toolchain";

/** The least that any build must do: run the compiler and the linker on one file, with the API precompiled. */
export async function bareBuilder(
  cwd: string,
  service: ServiceDefinition,
  files: ProjectFiles = new Map(),
) {
  const { prefix } = await ensureToolchain();
  const kernel = fileURLToPath(new URL("../../kernel", import.meta.url));
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(prefix, "bin", program), args, { cwd });
  const clang = (...args: string[]) =>
    run("clang++", ...targetFlags("wasm32", prefix), "-std=c++20", "-Os", `-I${kernel}`, ...args);

  await writeFile(join(cwd, "service.hpp"), serviceHeader(service));
  for (const [path, text] of files) {
    if (dirname(path) === service.folder) await writeFile(join(cwd, basename(path)), text);
  }
  const api = join(kernel, "ambience", "ambience.hpp");
  await clang("-fpch-instantiate-templates", "-xc++-header", api, "-o", "api.pch");
  return async (source: string) => {
    await writeFile(join(cwd, "bare.cpp"), source);
    await clang("-include-pch", "api.pch", "-c", "bare.cpp");
    await run("wasm-ld", "--no-entry", "--export-all", "--allow-undefined", "bare.o", "-o", "bare");
  };
}
