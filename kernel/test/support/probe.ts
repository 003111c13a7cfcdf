// Asks questions of the kernel's own C++, built with probe.hpp as a program or as wasm.

import { execFile, execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { compileNative, ensureToolchain, runtimeLibrary, targetFlags } from "@ambience/toolchain";

const FIELDS = 8;

export interface ProbeSource<Operation> {
  /** From kernel/test. */
  file: string;
  /** In the order of their numbers. */
  operations: readonly Operation[];
}

export interface Question<Operation> {
  operation: Operation;
  fields: Uint8Array[];
}

/** Answers in hex. */
export type Probe<Operation> = (questions: Question<Operation>[]) => string[];

const kernel = fileURLToPath(new URL("../..", import.meta.url));

export async function nativeProbe<T>(
  { file, operations }: ProbeSource<T>,
  folder: string,
): Promise<Probe<T>> {
  const source = join(kernel, "test", file);
  const output = join(folder, "probe");
  await compileNative({ sources: [source], includes: [kernel], flags: ["-O1"], output });
  return (questions) => decode(execFileSync(output, { input: encode(questions, operations) }));
}

interface Exports {
  memory: WebAssembly.Memory;
  questions_at(): number;
  answers_at(): number;
  answer_all(size: number): number;
}

export async function wasmProbe<T>(
  { file, operations }: ProbeSource<T>,
  folder: string,
): Promise<Probe<T>> {
  const source = join(kernel, "test", file);
  const { prefix } = await ensureToolchain();
  const [bin, output] = [join(prefix, "bin"), join(folder, "probe.wasm")];
  const exported = ["questions_at", "answers_at", "answer_all"];
  await promisify(execFile)(
    join(bin, "clang++"),
    [
      ...targetFlags("wasm32", prefix),
      ...["-std=c++20", "-Os", "-msimd128", `-I${kernel}`, "-nostdlib", "-Wl,--no-entry"],
      ...exported.map((name) => `-Wl,--export=${name}`),
      ...[source, runtimeLibrary("wasm32", prefix), "-o", output],
    ],
    { env: { PATH: bin } },
  );
  const { instance } = await WebAssembly.instantiate(await readFile(output));
  const probe = instance.exports as unknown as Exports;
  return (questions) => {
    const [memory, input] = [Buffer.from(probe.memory.buffer), encode(questions, operations)];
    memory.set(input, probe.questions_at());
    const size = probe.answer_all(input.length);
    return decode(memory.subarray(probe.answers_at(), probe.answers_at() + size));
  };
}

function encode<T>(questions: Question<T>[], operations: readonly T[]): Buffer {
  const sized = (field: Uint8Array = new Uint8Array()) => [
    new Uint8Array(Uint32Array.of(field.length).buffer),
    field,
  ];
  return Buffer.concat(
    questions.flatMap(({ operation, fields }) => [
      Uint8Array.of(operations.indexOf(operation)),
      ...Array.from({ length: FIELDS }, (_, index) => sized(fields[index])).flat(),
    ]),
  );
}

function decode(output: Buffer): string[] {
  const answers = [];
  for (let at = 0; at < output.length; ) {
    const end = at + 4 + output.readUInt32LE(at);
    answers.push(output.toString("hex", at + 4, end));
    at = end;
  }
  return answers;
}
