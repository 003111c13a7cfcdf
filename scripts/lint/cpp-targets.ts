// How each C and C++ file of the repository is compiled, for clang-tidy.

import { type Target, targetFlags } from "@ambience/toolchain";
import { isCHeader } from "./files.ts";
import { writeServiceHeader } from "./service-headers.ts";

/** doctest would name tests by their lines, which clash when files are checked together. */
const DISTINCT_TEST_NAMES = "-DDOCTEST_COUNTER=__COUNTER__";

/** A file of a service in an Ambience project: the project's folder, then the service's. */
const inService = /^(?!kernel\/(?!test\/))(.+)\/(services\/[^/]+)\//;
/** `library/stores` is no service, but the headers that several share. */
const inLibrary = /^(kernel)\/(library\/(?!stores\/)[^/]+)\//;

/** The portable core is checked as wasm, whose pointers are as narrow as a board's. */
export function targetOf(file: string): Target | "native" {
  if (/^(kernel\/test|bench)\/(linux|vm)\/project\/|^bench\/vm\//.test(file)) return "x86-64";
  if (/^(kernel\/test|bench)\/board\/project\//.test(file)) return "cortex-m4";
  if (inService.test(file)) return "wasm32";
  if (/(^|\/)(test|bindings|bench)\//.test(file)) return "native";
  if (/^kernel\/ports\/(linux|vm)\/|x86_64/.test(file)) return "x86-64";
  if (/^(kernel\/(cpu|chips|boards)|toolchain-container)\//.test(file)) return "cortex-m4";
  return "wasm32";
}

export const isCpp = (file: string) => !/\.[ch]$/.test(file);

/** What all files of one target and language have in common. */
export function sharedFlags(file: string, prefix: string): string[] {
  const target = targetOf(file);
  return [
    isCpp(file) ? "-std=c++20" : "-ffreestanding",
    ...(target === "native"
      ? ["-isystem", `${prefix}/include`, DISTINCT_TEST_NAMES]
      : targetFlags(target, prefix)),
    ...["-Wall", "-Wextra"],
  ];
}

export async function ownFlags(file: string): Promise<string[]> {
  const [, project, service] = inService.exec(file) ?? inLibrary.exec(file) ?? [];
  return [
    `-x${isCpp(file) ? "c++" : "c"}${isCHeader(file) ? "-header" : ""}`,
    "-Ikernel",
    ...(project && service ? ["-iquote", await writeServiceHeader(project, service)] : []),
  ];
}
