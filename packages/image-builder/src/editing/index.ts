// What a language server needs in order to see a project as the compiler does.

export { type ClangProblem, problemsAsBuilt } from "../compile/compiler-output.ts";
export { type KernelSources, readKernelSources } from "../compile/kernel-sources.ts";
export type { Conversation } from "../runners/runner.ts";
export { Mirror } from "./mirror.ts";
export { SourceTree } from "./source-tree.ts";
export { ToolchainView } from "./toolchain-view.ts";
