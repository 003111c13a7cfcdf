// Project folders, without the web server: all that the command's quick verbs need.

export {
  type CheckedProject,
  checkProject,
  defaultDeployment,
  type PlannedProject,
} from "./check.ts";
export { readTextFile } from "./disk.ts";
export { ProjectFolder } from "./folder.ts";
export { makeStateFolder, stateFolder } from "./state.ts";
