// For a server that runs strangers' code.

export { FairQueue } from "../queue/fair-queue.ts";
export { bundleProgram } from "./bundle.ts";
export { requireSandbox } from "./open-sandbox.ts";
export {
  type ProgramEnding,
  type ProgramLimits,
  type SandboxedProgram,
  startSandboxed,
} from "./programs.ts";
