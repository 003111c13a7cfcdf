// How each C and C++ file of the repository is compiled, for clang-tidy.

import { type Target, targetFlags } from "@ambience/toolchain";
import { isCHeader } from "./files.ts";
import { writeServiceHeader } from "./service-headers.ts";

/** A file of a service in an Ambience project: the project's folder, then the service's. */
const inService = /^(?!kernel\/(?!test\/))(.+)\/(services\/[^/]+)\//;
/** `library/stores` is no service, but the headers that several share. */
const inLibrary = /^(kernel)\/(library\/(?!stores\/)[^/]+)\//;

/** The portable core is checked as wasm, whose pointers are as narrow as a board's. */
export function targetOf(file: string): Target | "native" {
  if (/^(kernel\/test\/(linux|vm)\/project|bench\/vm)\//.test(file)) return "x86-64";
  if (file.startsWith("kernel/test/board/project/")) return "cortex-m4";
  if (inService.test(file)) return "wasm32";
  if (/(^|\/)(test|bindings)\//.test(file)) return "native";
  if (/^kernel\/ports\/(linux|vm)\/|x86_64/.test(file)) return "x86-64";
  if (/^(kernel\/(cpu|chips|boards)|toolchain-container)\//.test(file)) return "cortex-m4";
  return "wasm32";
}

function languageFlags(file: string): string[] {
  const kind = isCHeader(file) ? "-header" : "";
  return /\.[ch]$/.test(file) ? [`-xc${kind}`, "-ffreestanding"] : [`-xc++${kind}`, "-std=c++20"];
}

export async function compileFlags(file: string, prefix: string): Promise<string[]> {
  const [, project, service] = inService.exec(file) ?? inLibrary.exec(file) ?? [];
  const target = targetOf(file);
  return [
    ...languageFlags(file),
    ...(target === "native" ? ["-isystem", `${prefix}/include`] : targetFlags(target, prefix)),
    ...["-Ikernel", "-Wall", "-Wextra"],
    ...(project && service ? ["-iquote", await writeServiceHeader(project, service)] : []),
  ];
}
