export { ensureToolchainImage, type ToolchainImage } from "./container.ts";
export { inspectSetup, type SetupCheck } from "./inspect.ts";
export { compileNative, type NativeProgram } from "./native.ts";
export { findProgram } from "./programs.ts";
export { ensureRenode, type Renode } from "./renode.ts";
export { defaultRoute } from "./route.ts";
export { cacheDirectory, SetupError, type SetupOptions } from "./setup.ts";
export { runtimeLibrary, type Target, targetFlags } from "./targets.ts";
export { ensureToolchain, type Toolchain } from "./toolchain.ts";
