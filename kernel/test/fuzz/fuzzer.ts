import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileNative } from "@ambience/toolchain";

/** As main.cpp has them. */
export const fuzzTargets = [
  "frames",
  "sleepers",
  "rings",
  "lanes",
  "messages",
  "serial",
  "xbee",
  "ethernet",
  "tokens",
  "capvm",
];

const kernel = fileURLToPath(new URL("../..", import.meta.url));

/** Builds the program in `folder`, with libFuzzer, ASan and UBSan. */
export async function buildFuzzer(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  // A folder as one translation unit compiles several times sooner.
  const unitOf = (part: string) =>
    readdirSync(join(kernel, part), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".cpp"))
      .sort()
      .map((path) => `${part}/${path}`);
  const lanes = unitOf("ports/linux/group").filter((path) => /(_end|_pool)\.cpp$/.test(path));
  const units = [
    ["node", "access", "crypto", "net"].flatMap(unitOf),
    unitOf("test/fuzz"),
    [...lanes, "libc/allocator.cpp"],
  ];
  const sources = units.map((paths, index) => {
    const lines = paths.map((path) => `#include "${path}"\n`);
    const source = join(folder, `unit${index}.cpp`);
    writeFileSync(source, lines.join(""));
    return source;
  });
  const flags = ["-fsanitize=fuzzer", "-O1"];
  await compileNative({ sources, includes: [kernel], flags, output: join(folder, "fuzzer") });
}

/** Takes libFuzzer's own flags. The corpus and any input that fails are left in `folder`. */
export function fuzz(folder: string, target: string, flags: string[]) {
  const [program, corpus] = [join(folder, "fuzzer"), join(folder, target)];
  mkdirSync(corpus, { recursive: true });
  const limits = ["-max_len=512", "-len_control=0", "-timeout=60"];
  const { status, stderr } = spawnSync(
    program,
    [...limits, `-artifact_prefix=${corpus}-`, ...flags, corpus],
    { env: { ...process.env, FUZZ_TARGET: target }, encoding: "utf8", maxBuffer: 2 ** 28 },
  );
  const summary = /^#\d+\s+DONE.*/m.exec(stderr)?.[0];
  if (status === 0 && summary) return { ok: true, report: summary };
  const input = /Test unit written to (.*)/.exec(stderr)?.[1] ?? "INPUT";
  const findings = stderr.replace(/^#\d+\t.*\n/gm, "");
  return { ok: false, report: `${findings}Replay it: FUZZ_TARGET=${target} ${program} ${input}` };
}
