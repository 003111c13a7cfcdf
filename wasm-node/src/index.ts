export type {
  CallOutcome,
  CallRequest,
  Cluster,
  CrashEvent,
  NodeEvent,
  SourceLine,
} from "./cluster.ts";
export * from "./comparing/index.ts";
export {
  FRAME_HEAD_BYTES,
  FRAME_TAG_BYTES,
  type FrameKind,
  frameKinds,
} from "./frame-head.ts";
export type { FlashBacking } from "./host/flash.ts";
export { findImported, type GuestCall, type HostAnswer, type HostCall } from "./host/gateway.ts";
export type { DeviceState } from "./host/hardware.ts";
export { MemoryPool } from "./host/memory-pool.ts";
export type { PanelContents } from "./host/panel-screen.ts";
export type { RevokedBacking } from "./host/revoked-list.ts";
export { SilentNodeError } from "./live/asking.ts";
export { BoardConsole } from "./live/board-console.ts";
export {
  type BrowserLine,
  type BrowserSide,
  BrowserWiring,
  type Plug,
} from "./live/browser-wiring.ts";
export { greetBoard, greetXBee } from "./live/greeters.ts";
export * from "./live/links/index.ts";
export { LiveNode, REBOOT_MILLISECONDS } from "./live/live-node.ts";
export { LiveOwner } from "./live/live-owner.ts";
export { SerialLine } from "./live/serial-line.ts";
export type { GroupMetrics, HeapUse, NodeMetrics } from "./metrics.ts";
export * from "./observing/index.ts";
export type { OwnerOptions } from "./owner/owner.ts";
export type { Announcement } from "./owner/reports.ts";
export type { Revocation, RevocationReceipt } from "./owner/revocations.ts";
export {
  type ImageSummary,
  type NodeTarget,
  type Replacement,
  replacementOf,
  summaryOf,
} from "./replacement.ts";
export { readResult } from "./results.ts";
export { breachOf } from "./scenarios/measures.ts";
export { needsSimulator, runScenario } from "./scenarios/run-scenario.ts";
export { keptLogLines, runTrial, type Trial } from "./scenarios/trial.ts";
export { type Breakpoints, type Happening, isBreakpoint } from "./simulation/breakpoints.ts";
export { simulatedSeconds } from "./simulation/calendar.ts";
export type { Action } from "./simulation/journal.ts";
export { recordedSteps } from "./simulation/journal-steps.ts";
export type { InjectedFrame, Judgement, SentFrame } from "./simulation/networks.ts";
export type { SimulationOptions } from "./simulation/options.ts";
export { Player } from "./simulation/player.ts";
export { Simulation } from "./simulation/simulation.ts";
export type { TokenCall, TokenOutcome } from "./simulation/token-call.ts";
export { noFaults, STRIKE_MICROS, type StandingFaults } from "./standing-faults.ts";
