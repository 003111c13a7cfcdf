export { ensureBubblewrap } from "./bubblewrap.ts";
export { ensureToolchainImage, type ToolchainImage } from "./container.ts";
export { inspectSetup, type SetupCheck } from "./inspect.ts";
export { ensureLinter, type Linter } from "./linter.ts";
export { compileNative } from "./native.ts";
export { forEachInParallel } from "./parallel.ts";
export { findProgram } from "./programs.ts";
export { ensureRenode } from "./renode.ts";
export { defaultRoute } from "./route.ts";
export { cacheDirectory, SetupError, type SetupOptions, shortHash } from "./setup.ts";
export {
  headerFolders,
  runtimeLibrary,
  sysrootsFolder,
  type Target,
  targetFlags,
  targets,
} from "./targets.ts";
export { ensureCompose, ensureValkey } from "./test-programs.ts";
export { ensureToolchain, type Toolchain } from "./toolchain.ts";
export {
  debianPackages,
  findIsoTools,
  findQemu,
  type IsoTools,
  isoAdvice,
  requireQemu,
} from "./vm-tools.ts";
