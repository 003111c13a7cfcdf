// Project folders, without the web server: all that the command's quick verbs need.

export {
  type CheckedProject,
  checkProject,
  type PlannedProject,
} from "./check.ts";
export type { NewFiles } from "./create.ts";
export { readTextFile, replaceFile, revisionOf } from "./disk.ts";
export { ProjectFolder } from "./folder.ts";
export { projectKey } from "./keys/key.ts";
export { followRevoked, listRevoked, revokeToken } from "./keys/revoked.ts";
export { rotateKey } from "./keys/rotation.ts";
export { maxFileBytes, mebibytes } from "./limits.ts";
export { makeStateFolder, outputFolderName, stateFolder } from "./state.ts";
export { templateFiles } from "./templates.ts";
export { decodeText, encodeText, unreadable } from "./text.ts";
