import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { compileNative, ensureToolchain, type Target, targetFlags } from "@ambience/toolchain";
import fc from "fast-check";
import { afterAll } from "vitest";
import { cppName, cppOwnedType, type Field, type Type, type Value } from "../../src/index.ts";
import { schemaTexts, seed } from "./arbitraries.ts";
import { proceduresOf, zooText } from "./schemas.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
export const run = promisify(execFile);
const kernelFolder = here("../../../../kernel");
const strictFlags = ["-Wall", "-Wextra", "-Werror"];

/** Gives what the compiler prints, and fails if it has anything to object to. */
export async function compileFor(target: Target, path: string, flags: string[]) {
  const { prefix } = await ensureToolchain();
  const common = ["-std=c++20", `-I${kernelFolder}`, ...strictFlags, ...flags];
  const args = [...targetFlags(target, prefix), ...common, path];
  return (await run(join(prefix, "bin", "clang++"), args, { maxBuffer: 2 ** 24 })).stdout;
}

/** A folder that lasts until the calling file's tests have ended. */
export async function cppFolder() {
  const scratch = await mkdtemp(join(tmpdir(), "lidl-"));
  afterAll(() => rm(scratch, { recursive: true }));

  async function writeSource(name: string, text: string): Promise<string> {
    const path = join(scratch, `${name}.cpp`);
    await writeFile(path, `#include "wire/wire.hpp"\n${text}`);
    return path;
  }

  /** Gives the path of a program built under ASan and UBSan. */
  async function buildProgram(name: string, text: string): Promise<string> {
    const output = join(scratch, name);
    const sources = [await writeSource(name, text)];
    await compileNative({
      sources,
      includes: [kernelFolder, here(".")],
      flags: strictFlags,
      output,
    });
    return output;
  }

  return { writeSource, buildProgram };
}

/** The zoo's messages, then generated ones in namespaces that C++ has other uses for. */
export const testMessages: { name: string; fields: Field[] }[] = [
  ...proceduresOf(zooText).map(({ name, parameters }) => ({ name, fields: parameters })),
  ...["std", "time", "ae", "module", "a::std", "a::implicit", "new::delete", "main"].map(
    (namespace, index) => {
      const [text = ""] = fc.sample(schemaTexts(namespace), { seed: seed + index, numRuns: 1 });
      return { name: `namespace ${namespace}`, fields: proceduresOf(text)[0]?.parameters ?? [] };
    },
  ),
];

/** An expression for the value. It sets fields by name, so it does not lean on the descriptors. */
export function cppLiteral(type: Type, value: Value): string {
  const owned = cppOwnedType(type);
  const members = new Map(Object.entries(value ?? {}) as [string, Value][]);
  switch (type.kind) {
    case "scalar":
      return `static_cast<${owned}>(${scalarLiteral(value)})`;
    case "enum":
      return `${owned}::${cppName(String(value))}`;
    case "string":
      return `std::string{${[...Buffer.from(String(value))].map((byte) => `char(${byte})`)}}`;
    case "ptr":
      return cppLiteral(type.target, value);
    case "optional":
      return `${owned}{${value === null ? "" : `std::in_place, ${cppLiteral(type.value, value)}`}}`;
    case "vector":
    case "array": {
      const list = [...members.values()].map((element) => cppLiteral(type.element, element));
      return type.kind === "array" ? `${owned}{{${list}}}` : `${owned}{${list}}`;
    }
    default: {
      const parts = type.fields.flatMap(({ name, type: part }, index) => {
        const member = members.get(name);
        if (member === undefined) return [];
        const literal = cppLiteral(part, member);
        return type.kind === "struct"
          ? `.${cppName(name)} = ${literal}`
          : `{decltype(${owned}::one_of::storage){std::in_place_index<${index}>, ${literal}}}`;
      });
      return `${owned}{${parts}}`;
    }
  }
}

function scalarLiteral(value: Value): string {
  if (typeof value === "bigint") return `${BigInt.asUintN(64, value)}ULL`;
  if (typeof value !== "number") return String(value);
  if (Number.isNaN(value)) return '__builtin_nan("")';
  if (Object.is(value, -0)) return "-0.0";
  return value.toExponential().replace("Infinity", "__builtin_inf()");
}
