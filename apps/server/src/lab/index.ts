export { backUp, restore } from "./disk/backup.ts";
export { labLimits } from "./limits.ts";
export { defaultLabPort, type LabOptions, startLab } from "./server.ts";
export { newTeacherLink } from "./teacher-link.ts";
