export { EmulatedBoard } from "./board/emulated-board.ts";
export { browserSideOf, serverPortsOf } from "./browser-side.ts";
export { checkHosted, checkLive } from "./check.ts";
export { checkConfined, withRelays } from "./confined/check.ts";
export { ConfinedNodes } from "./confined/confined-nodes.ts";
export { Throttle } from "./confined/throttle.ts";
export { cardsOf } from "./ethernet/cards.ts";
export type { NodeVersion } from "./hosting/host.ts";
export { HostedNodes } from "./hosting/hosted-nodes.ts";
export type { Hosting, HostingOptions } from "./hosting/hosting.ts";
export type { InvitedHost } from "./hosting/invited-host.ts";
export { LiveCluster } from "./live-cluster.ts";
export {
  Failure as HttpFailure,
  listenForHttp,
  type Reply as HttpReply,
  readBody,
} from "./rest/http-server.ts";
export { RateLimiter } from "./rest/rate-limiter.ts";
export { readTls } from "./rest/tls.ts";
export { type QemuOptions, qemuCommand } from "./vm/qemu.ts";
export { kindOf, linesOf, neighboursOf, portOfBoard } from "./wiring.ts";
