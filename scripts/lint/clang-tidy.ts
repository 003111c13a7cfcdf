import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import {
  ensureLinter,
  ensureToolchain,
  forEachInParallel,
  type Linter,
  shortHash,
} from "@ambience/toolchain";
import { CheckFailed, root, withProgress } from "../task.ts";
import { isCpp, ownFlags, sharedFlags } from "./cpp-targets.ts";
import { isCHeader, isCSource } from "./files.ts";
import { inputsIfPassed, recordPass } from "./tidy-passes.ts";

const config = join(root, ".clang-tidy");

/** Parsing these would be most of each check, so they are precompiled once for each target. */
const standardHeaders = `algorithm array bit chrono cmath concepts coroutine cstdint cstdlib cstring
  deque functional map memory numeric optional set span string string_view tuple unordered_map
  utility variant vector`.split(/\s+/);

/** Their sources are compiled as one unit anyway, and most of a check goes on the headers. */
const checkedTogether =
  /^kernel\/(access|chips|cpu\/cortex_m|crypto|group|libc|net|node|ports\/(linux|vm)\/\w+|test\/(fuzz|native))\//;

/** Their libraries' headers are there only once a benchmark has installed them. */
const needsPeer = /^bench\/.*\/(grpc|iceoryx|macaroons)\.cpp$/;

function inBatches(sources: string[]): string[][] {
  const batches = new Map<string, string[]>();
  for (const file of sources) {
    const key = checkedTogether.test(file) ? dirname(file) : file;
    batches.set(key, [...(batches.get(key) ?? []), file]);
  }
  return [...batches.values()];
}

/** The heap defines `operator new`, whose parameters have reserved names in libc++'s header. */
function exemptionsOf(file: string): string[] {
  return file.startsWith("kernel/libc/")
    ? ["--checks=-readability-inconsistent-declaration-parameter-name"]
    : [];
}

/** With huge pages, where the system gives them on request, clang takes a tenth less time. */
const env = { ...process.env, GLIBC_TUNABLES: "glibc.malloc.hugetlb=1" };

async function run(program: string, args: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, args, { cwd: root, env, maxBuffer: 64 * 2 ** 20 });
  } catch (error) {
    const { stdout, stderr, message } = error as Error & { stdout?: string; stderr?: string };
    throw new CheckFailed(stdout || stderr || message);
  }
}

/** A source and the headers of ours that it includes, from the Make rule that clang writes. */
function inputsIn(ruleFile: string): string[] {
  const [, ...words] = readFileSync(ruleFile, "utf8").match(/(?:\\ |[^\s\\])+/g) ?? [];
  return words.map((word) => resolve(root, word.replaceAll("\\ ", " ")));
}

class Tidy {
  readonly scratch = mkdtempSync(join(tmpdir(), "ambience-tidy-"));
  readonly #linter: Linter;
  readonly #prefix: string;
  readonly #precompiled = new Map<string, Promise<void>>();

  constructor(linter: Linter, toolchainPrefix: string) {
    this.#linter = linter;
    this.#prefix = toolchainPrefix;
  }

  /** Checks the files as one unit. Resolves to all of ours that they include. */
  async check([file = "", ...others]: string[]): Promise<string[]> {
    const shared = sharedFlags(file, this.#prefix);
    const args = [
      ...["--quiet", `--config-file=${config}`, ...exemptionsOf(file), file, "--"],
      ...shared,
      ...(await ownFlags(file)),
      ...others.flatMap((other) => ["-include", other]),
    ];
    const command = [this.#linter.id, ...args];
    const known = inputsIfPassed(command);
    if (known) return known;

    const startedAt = Date.now();
    const rule = join(this.scratch, `${shortHash(command)}.d`);
    const library = isCpp(file) ? ["-include-pch", await this.#standardLibrary(shared)] : [];
    // The linter drops a plain -MMD.
    await run(this.#linter.program, [...args, ...library, `-Wp,-MMD,${rule}`]);
    const inputs = inputsIn(rule).filter((path) => dirname(path) !== this.scratch);
    recordPass(command, [config, ...inputs], startedAt);
    return inputs;
  }

  async #standardLibrary(flags: string[]): Promise<string> {
    const header = join(this.scratch, `${shortHash(flags)}.hpp`);
    const output = `${header}.pch`;
    if (!this.#precompiled.has(output)) {
      writeFileSync(header, standardHeaders.map((name) => `#include <${name}>\n`).join(""));
      const args = [...flags, "-fpch-instantiate-templates", "-xc++-header", header, "-o", output];
      this.#precompiled.set(output, run(this.#linter.clang, args));
    }
    await this.#precompiled.get(output);
    return output;
  }
}

/** Checks each source with its headers, then each header that no source includes. */
export async function clangTidy(files: readonly string[]): Promise<void> {
  const sources = files.filter((file) => isCSource(file) && !needsPeer.test(file));
  const headers = files.filter(isCHeader);
  if (sources.length + headers.length === 0) return;
  const { prefix } = await ensureToolchain(withProgress);
  const tidy = new Tidy(await ensureLinter(withProgress), prefix);
  const included = new Set<string>();
  // A set, since a header's fault is found once for each file that includes it.
  const findings = new Set<string>();

  async function check(batch: string[]): Promise<void> {
    try {
      for (const input of await tidy.check(batch)) included.add(input);
    } catch (error) {
      if (!(error instanceof CheckFailed)) throw error;
      for (const finding of error.message.split(/^(?=\S.*: error: )/m)) findings.add(finding);
    }
  }

  try {
    await forEachInParallel(inBatches(sources), check);
    await forEachInParallel(headers, async (header) => {
      if (!included.has(resolve(root, header))) await check([header]);
    });
  } finally {
    rmSync(tidy.scratch, { recursive: true, force: true });
  }
  if (findings.size > 0) throw new CheckFailed([...findings].join(""));
}
