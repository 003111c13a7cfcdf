export { exportedManifest, exportManifests } from "./export/export.ts";
export { importManifests } from "./import/import.ts";
export { limits } from "./limits.ts";
export { findDeployments, join as joinPath, type SourceTree, treeOf } from "./sources.ts";
