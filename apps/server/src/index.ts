export { startHub } from "./hub/control/server.ts";
export { ensurePageBuilt } from "./page-build.ts";
export { startServer } from "./server.ts";
