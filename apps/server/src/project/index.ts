// Project folders, without the web server: all that the command's quick verbs need.

export {
  type CheckedProject,
  checkProject,
  defaultDeployment,
  type PlannedProject,
} from "./check.ts";
export { errorCode, readTextFile, replaceFile, revisionOf } from "./disk.ts";
export { ProjectFolder } from "./folder.ts";
export { projectKey } from "./key.ts";
export { maxFileBytes, mebibytes } from "./limits.ts";
export { addRevoked, followRevoked, listRevoked, revokeToken } from "./revoked.ts";
export { rotateKey } from "./rotation.ts";
export { makeStateFolder, outputFolderName, stateFolder } from "./state.ts";
export { isVacant, writeTemplate } from "./templates.ts";
export { decodeText, encodeText, unreadable } from "./text.ts";
