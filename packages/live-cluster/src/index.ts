export { type BoardOptions, EmulatedBoard } from "./board/emulated-board.ts";
export { checkLive } from "./check.ts";
export { HostedNodes } from "./hosted-nodes.ts";
export { LiveCluster } from "./live-cluster.ts";
export { chooseTab } from "./wiring.ts";
