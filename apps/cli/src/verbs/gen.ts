import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Schema } from "@ambience/lidl-lang";
import {
  cppHeader,
  pythonModule,
  typeLayouts,
  typeScriptModule,
} from "@ambience/lidl-lang/bindings";
import { loadLidlFile } from "../arguments/lidl-file.ts";

const kernel = new URL("../../../../kernel/", import.meta.url);
const runtimes = new URL("../../../../packages/lidl-lang/src/bindings/runtime/", import.meta.url);

function readRuntime(name: string): string {
  return readFileSync(new URL(name, name.startsWith("wire/") ? kernel : runtimes), "utf8");
}

const generators = {
  cpp: (schema: Schema) => cppHeader(schema, readRuntime),
  ts: (schema: Schema) => typeScriptModule(schema, readRuntime("client.ts")),
  python: (schema: Schema) => pythonModule(schema, readRuntime("client.py")),
  layout: (schema: Schema) => `${JSON.stringify(typeLayouts(schema), undefined, 2)}\n`,
};

interface GenOptions {
  to: keyof typeof generators;
  include?: string[];
  out?: string;
}

export function gen(file: string, { to, include, out }: GenOptions): void {
  const { schema, files } = loadLidlFile(file, include);
  const text = generators[to](schema);
  if (out === undefined || out === "-") return void process.stdout.write(text);
  if ([...files.keys()].some((source) => resolve(source) === resolve(out))) {
    throw new Error(`--out ${out} would overwrite a file that it is generated from.`);
  }
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, text);
}
