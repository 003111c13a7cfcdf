export { type AgentOptions, runAgent } from "./agent.ts";
export { checkField } from "./check-field.ts";
export type { AgentLog } from "./log.ts";
export { systemdUnit } from "./systemd.ts";
