import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Diagnostic, memoize } from "@ambience/lidl-lang";
import { type ProjectFiles, type ServiceDefinition, sourcesIn } from "@ambience/manifest-model";
import { BuildFailure } from "../build-failure.ts";
import { hideSymbols } from "../formats/wasm-object.ts";
import { serviceHeader, serviceSymbol } from "../generate/service-header.ts";
import type { Step } from "../runners/runner.ts";
import { type Compiler, OBJECT } from "./compiler.ts";
import { compilerFailure, compilerProblems } from "./compiler-output.ts";
import { fiberFlags, fiberWarnings } from "./fibers.ts";
import { type Entry, type Jobs, outputOf } from "./jobs.ts";
import { refuseOutsideFiles, refuseOutsideNames } from "./outside-files.ts";

export interface CompiledService {
  definition: ServiceDefinition;
  /** All of the project that the compiler read, by path. */
  sources: ReadonlyMap<string, string>;
  object: Entry;
  warnings: Diagnostic[];
}

/**
 * One object file that shows one symbol, so that services copied from each other can share a
 * group. Nothing of its placement goes in.
 */
export function compileService(
  compiler: Compiler,
  definition: ServiceDefinition,
  files: ProjectFiles,
): Promise<CompiledService> {
  const known = compiledIn(compiler.jobs)(files);
  const key = `${definition.name} ${compiler.target}`;
  const compiled = known.get(key) ?? compile(compiler, definition, files);
  known.set(key, compiled);
  return compiled;
}

/** For each build, so that a service that is in many groups is read once for each release. */
const compiledIn = memoize((_build: Jobs) =>
  memoize((_release: ProjectFiles) => new Map<string, Promise<CompiledService>>()),
);

async function compile(
  compiler: Compiler,
  definition: ServiceDefinition,
  files: ProjectFiles,
): Promise<CompiledService> {
  const { name, folder } = definition;
  const project = folder.startsWith("library/") ? compiler.kernelFiles : files;
  const { units, sources } = sourcesIn(folder, project);
  const { allowance, limits } = compiler.jobs;
  allowance.admitSources(sources, definition.location);
  refuseOutsideNames({ definition, sources });
  const symbol = serviceSymbol(name);
  const isWasm = compiler.target === "wasm32";
  const objects = units.length === 1 && isWasm ? [OBJECT] : units.map((_, index) => `${index}.o`);
  const flags = fiberFlags(sources);

  const api = await compiler.precompiledApi();
  const object = await compiler.jobs.make({
    title: `Compiling ${name} for ${compiler.target}`,
    files: { ...Object.fromEntries(sources), "generated/service.hpp": serviceHeader(definition) },
    reads: [compiler.kernel, api],
    steps: [
      ...units.map((unit, index) =>
        compiler.serviceStep(api, unit, objects[index] ?? OBJECT, flags),
      ),
      ...(isWasm ? joinWasm(objects) : joinAndHideElf(objects, symbol)),
    ],
    async finish(scratch) {
      const lists = objects.map((each) => readFile(join(scratch, `${each}.d`), "utf8"));
      refuseOutsideFiles(await Promise.all(lists), compiler.kernel.inJob, { definition, sources });
      if (isWasm) await hideWasm(join(scratch, OBJECT), symbol);
    },
    explain: (result) => new BuildFailure(compilerFailure(result, { definition, sources }, limits)),
  });
  const warnings = compilerProblems(await outputOf(object), { definition, sources });
  return { definition, sources, object, warnings: [...warnings, ...fiberWarnings(sources)] };
}

function joinWasm(objects: string[]): Step[] {
  return objects.length === 1 ? [] : [["wasm-ld", "-r", ...objects, "-o", OBJECT]];
}

async function hideWasm(file: string, symbol: string): Promise<void> {
  await writeFile(file, hideSymbols(await readFile(file), symbol));
}

function joinAndHideElf(objects: string[], symbol: string): Step[] {
  return [
    ["ld.lld", "-r", "--force-group-allocation", ...objects, "-o", OBJECT],
    ["llvm-objcopy", `--keep-global-symbol=${symbol}`, OBJECT],
  ];
}
