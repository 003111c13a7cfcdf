import type { Port } from "@ambience/manifest-model";
import { runtimeLibrary, type Target, targetFlags } from "@ambience/toolchain";
import type { Step } from "../runners/runner.ts";
import type { Entry, Jobs } from "./jobs.ts";
import {
  flagsOf,
  type Part,
  type System,
  sourcesOf,
  systemOf,
  WHOLE_PROGRAM,
} from "./kernel-parts.ts";
import type { KernelSources } from "./kernel-sources.ts";

const commonFlags = [
  "-std=c++20",
  "-Os",
  "-fno-c++-static-destructors",
  "-fno-color-diagnostics",
  "-fno-caret-diagnostics",
];

const ownCodeFlags = ["-Wall", "-Wextra", "-Werror"];

const serviceFlags = [
  "-Wall",
  "-Werror=return-type",
  // AE_SERVICE says `class` of a struct too.
  "-Wno-mismatched-tags",
  // C++ lets a compiler delete an empty endless loop. It must hang, and be reported as that.
  "-fno-finite-loops",
  // Address 0 can be read in wasm and on a board, so nothing else would catch the first of these.
  "-fsanitize=null,integer-divide-by-zero",
  "-fsanitize-minimal-runtime",
  "-fno-sanitize-recover=all",
  // For a crash's line. Code that two lines share has none.
  "-gline-tables-only",
  "-fdebug-default-version=4",
  "-fdebug-compilation-dir=.",
  "-fno-sanitize-merge",
  "-mllvm=-enable-tail-merge=false",
  "-ftemplate-backtrace-limit=0",
  // It would compile the file once more, to write a report.
  "-fno-crash-diagnostics",
];

/** kernel/libc/thread_local.cpp then holds each `thread_local`. */
const NO_THREADS = "-femulated-tls";

const targetServiceFlags = {
  wasm32: [],
  "cortex-m4": [NO_THREADS],
  "x86-64": [
    // It has no flash to fit in.
    "-O2",
    NO_THREADS,
    // `{.count = list.size()}` fits a u32 on every other target.
    "-Wno-c++11-narrowing",
    // A large frame must touch the gap below its stack, not step over it.
    ...["-Xclang", "-fstack-clash-protection"],
  ],
} satisfies Record<Target, string[]>;

/** `prefix` is the toolchain's folder and `kernel` that of its sources, as a job sees them. */
function clangCommand(target: Target, prefix: string, kernel: string): Step {
  // A crash report follows frame pointers, except in wasm, where the engine knows the stack.
  const frames = target === "wasm32" ? [] : ["-fno-omit-frame-pointer"];
  return ["clang++", ...targetFlags(target, prefix), ...commonFlags, ...frames, "-I", kernel];
}

export function serviceCommand(target: Target, prefix: string, kernel: string): Step {
  return [...clangCommand(target, prefix, kernel), ...serviceFlags, ...targetServiceFlags[target]];
}

/** Under kernel/. Every service is compiled as if it included this first. */
export const API_HEADER = "ambience/ambience.hpp";

/** Holds one object file. */
export const OBJECT = "unit.o";

const optimiseElf: Step[] = [["ld.lld", "-r", "--threads=1", "unit.bc", "-o", OBJECT]];
/** `wasm-ld -r` would lose the names of its imports and exports. */
const optimiseWasm: Step[] = [
  ["opt", "-passes=lto<O2>", "unit.bc", "-o", "whole.bc"],
  ["llc", "-filetype=obj", "whole.bc", "-o", OBJECT],
];

/** Compiles our own C++ for one target, and says how a service's is compiled. */
export class Compiler {
  readonly jobs: Jobs;
  readonly target: Target;
  readonly system: System;
  /** The kernel's sources, copied to where a job can read them. */
  readonly kernel: Entry;
  readonly #sources: KernelSources;

  constructor(jobs: Jobs, port: Port, kernel: Entry, sources: KernelSources) {
    this.jobs = jobs;
    this.target = port.cpu;
    this.system = systemOf(port);
    this.kernel = kernel;
    this.#sources = sources;
  }

  get kernelFiles(): ReadonlyMap<string, string> {
    return new Map(Object.entries(this.#sources));
  }

  get library(): string {
    return runtimeLibrary(this.target, this.jobs.toolchainPrefix);
  }

  /** As one translation unit, which compiles several times sooner and gives smaller code. */
  part(name: Part): Promise<Entry> {
    const belongs = (path: string) =>
      sourcesOf[this.system][name].some((prefix) => path.startsWith(prefix));
    return this.unit(`the ${name}`, belongs, flagsOf(this.system, name));
  }

  /** Of some of the kernel's sources. */
  unit(what: string, belongs: (path: string) => boolean, flags: string[] = []): Promise<Entry> {
    const source = Object.keys(this.#sources)
      .filter((path) => path.endsWith(".cpp") && belongs(path))
      .map((path) => `#include "${path}"\n`);
    return this.object(what, source.join(""), flags);
  }

  object(what: string, source: string, flags: string[] = []): Promise<Entry> {
    const compile = (to: string) =>
      this.#clang(...ownCodeFlags, ...flags, "-c", "unit.cpp", "-o", to);
    // Optimised here and once, so that no node's link has that to do.
    const optimise = this.target === "wasm32" ? optimiseWasm : optimiseElf;
    // A board's kernel stays bitcode, as it gains more from being optimised for its node.
    const isOptimised = flags.includes(WHOLE_PROGRAM) && this.system !== "cortex-m4";
    return this.jobs.make({
      title: `Compiling ${what} for ${this.target}`,
      files: { "unit.cpp": source },
      reads: [this.kernel],
      steps: isOptimised ? [compile("unit.bc"), ...optimise] : [compile(OBJECT)],
    });
  }

  precompiledApi(): Promise<Entry> {
    const header = `${this.kernel.inJob}/${API_HEADER}`;
    const flags = ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"];
    return this.jobs.make({
      title: `Compiling the service API for ${this.target}`,
      reads: [this.kernel],
      steps: [this.#clangForServices(...flags, "-x", "c++-header", header, "-o", "api.pch")],
    });
  }

  /** `service.hpp` must be in the job's folder `generated`. The files read go in `OBJECT.d`. */
  serviceStep(api: Entry, source: string, object: string, flags: string[]): Step {
    const headers = ["-include-pch", `${api.inJob}/api.pch`, "-iquote", "generated"];
    return this.#clangForServices(
      ...headers,
      ...flags,
      "-MMD",
      "-MV",
      `-MF${object}.d`,
      "-c",
      source,
      "-o",
      object,
    );
  }

  #clangForServices(...args: string[]): Step {
    return [...serviceCommand(this.target, this.jobs.toolchainPrefix, this.kernel.inJob), ...args];
  }

  #clang(...args: string[]): Step {
    return [...clangCommand(this.target, this.jobs.toolchainPrefix, this.kernel.inJob), ...args];
  }
}
