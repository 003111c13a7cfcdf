// What a group's wasm module needs after its link: a way to suspend fibers, and fuel.

import type { PlannedGroup } from "@ambience/manifest-model";
import { BuildFailure, errorAt } from "../../build-failure.ts";
import { USE_A_DEVICE } from "../../compile/common-mistakes.ts";
import type { Compiler } from "../../compile/compiler.ts";
import { readEntry, sizeIn } from "../../compile/jobs.ts";
import { whyStopped } from "../../compile/stopped-steps.ts";
import { exportsOf, importsOf, UnknownInstruction } from "../../formats/wasm-code.ts";
import { addFuel, type Fuelled } from "../../formats/wasm-fuel.ts";
import { withoutTailCalls } from "../../formats/wasm-tail-calls.ts";

const features = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];

export async function finishGroup(
  compiler: Compiler,
  group: PlannedGroup,
  linked: Uint8Array,
): Promise<Fuelled> {
  if (!group.hardware && importsOf(linked).includes("hardware")) {
    const message = `group '${group.name}' imports from the simulated hardware`;
    throw new BuildFailure([errorAt(group.location, "no-hardware", message, USE_A_DEVICE)]);
  }
  try {
    return addFuel(needsAsyncify(linked) ? await asyncify(compiler, group, linked) : linked);
  } catch (error) {
    if (!(error instanceof UnknownInstruction)) throw error;
    const message = `group '${group.name}' uses the wasm instruction ${error.message}`;
    const hint = "a service cannot use SIMD, atomics or other extensions of wasm";
    throw new BuildFailure([errorAt(group.location, "unknown-instruction", message, hint)]);
  }
}

/** Only kernel/ports/wasm/fiber.cpp imports from there, and the link drops it if it is unused. */
const needsAsyncify = (linked: Uint8Array) => importsOf(linked).includes("asyncify");

export const hasFibers = (finished: Uint8Array) => exportsOf(finished).has("asyncify_get_state");

/** Binaryen's Asyncify lets functions save their locals and return, and later go on from there. */
async function asyncify(compiler: Compiler, group: PlannedGroup, linked: Uint8Array) {
  const pass = ["--optimize-level=1", "--asyncify", "--pass-arg=asyncify-ignore-imports"];
  const enabled = features.map((feature) => `--enable-${feature}`);
  const entry = await compiler.jobs.make({
    title: `Preparing the fibers of group ${group.name}`,
    files: { linked: withoutTailCalls(linked) },
    reads: [],
    steps: [["wasm-opt", "linked", ...enabled, "--strip-debug", ...pass, "-o", "suspendable"]],
    explain(result) {
      const { what, hint } = whyStopped(result, compiler.jobs.limits);
      const message = `the compiler ${what} on the fibers of group '${group.name}'`;
      return new BuildFailure([errorAt(group.location, "compiler-stopped", message, hint)]);
    },
  });
  const bytes = await sizeIn(entry, "suspendable");
  compiler.jobs.allowance.admitProgram(`group ${group.name}`, bytes, group.location);
  return readEntry(entry, "suspendable");
}
