export { type RunningHub, startHub } from "./hub/control/server.ts";
export { ensurePageBuilt } from "./page-build.ts";
export { type RunningServer, type ServerOptions, startServer } from "./server.ts";
