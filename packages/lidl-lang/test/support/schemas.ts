import { readFileSync } from "node:fs";
import { expect } from "vitest";
import {
  checkLidl,
  type Diagnostic,
  type Field,
  formatDiagnostic,
  type Procedure,
  parseType,
  type Schema,
  type Type,
} from "../../src/index.ts";

const zoo = new URL(
  "../../../../kernel/test/constructs/project/interfaces/zoo.lidl",
  import.meta.url,
);
export const zooText = readFileSync(zoo, "utf8");
const manual = readFileSync(new URL("../../../../docs/reference/lidl.md", import.meta.url), "utf8");

/** The manual's code blocks in one language. */
export function examplesOf(language: string): string[] {
  return [...manual.matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, tag, code = ""]) =>
    tag === language ? [code] : [],
  );
}

/** One text is the file `a.lidl`. */
export function check(files: string | Record<string, string>, searchPaths: string[] = []) {
  const entries = Object.entries(typeof files === "string" ? { "a.lidl": files } : files);
  return checkLidl(new Map(entries), { searchPaths });
}

export function soundSchema(...input: Parameters<typeof check>): Schema {
  const { schema, diagnostics } = check(...input);
  expect(diagnostics.map(formatDiagnostic)).toEqual([]);
  return schema;
}

export function typeOf(text: string, schema = soundSchema("")): Type {
  const parsed = parseType(schema, text);
  if ("error" in parsed) throw new Error(parsed.error);
  return parsed.type;
}

export function proceduresOf(text: string): Procedure[] {
  return soundSchema(text).interfaces.at(-1)?.procedures ?? [];
}

/** `parameters` is written as in a procedure. */
export function fieldsOf(parameters: string, declarations = ""): Field[] {
  return proceduresOf(`${declarations} service S { p(${parameters}) -> u8; }`)[0]?.parameters ?? [];
}

/** Checks a text that has `«` and `»` around each problem, and that the marks are right. */
export function problemsIn(marked: string): Diagnostic[] {
  const text = marked.replace(/[«»]/g, "");
  const { diagnostics } = check(text);
  const lines = text.split("\n");
  for (const { start, end } of diagnostics.toReversed()) {
    for (const [{ line, column }, mark] of [
      [end, "»"],
      [start, "«"],
    ] as const) {
      const old = lines[line - 1] ?? "";
      lines[line - 1] = old.slice(0, column - 1) + mark + old.slice(column - 1);
    }
  }
  expect(lines.join("\n")).toBe(marked);
  return diagnostics;
}

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
export const fromHex = (hex: string) => Buffer.from(hex.replace(/\s/g, ""), "hex");
