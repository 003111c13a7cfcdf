export type { Board } from "./board.ts";
export { type FlashProgress, type FlashQuestion, type FlashRequest, flashBoard } from "./flash.ts";
export { FlashError } from "./flash-error.ts";
export { inspectBoard } from "./inspect.ts";
export { toIntelHex } from "./intel-hex.ts";
export { isProbeOf, requestProbe, usbFilters } from "./probes/choosing.ts";
