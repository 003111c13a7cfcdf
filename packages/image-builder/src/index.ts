export type * from "./build-types.ts";
export { readableSources } from "./generate/readable.ts";
export { serviceHeader } from "./generate/service-header.ts";
export { ImageBuilder } from "./image-builder.ts";
export { verifyImage } from "./images/verify.ts";
export { vmMebibytes } from "./images/vm/memory.ts";
export { writeIso } from "./iso.ts";
export { type BuildLimits, labLimits } from "./limits.ts";
export { runnerNames } from "./runners/open-runner.ts";
