export { type FlashProgress, type FlashRequest, flashDaplink } from "./daplink/flash.ts";
export { requestDaplink } from "./daplink/usb-link.ts";
export { FlashError } from "./flash-error.ts";
export { toIntelHex } from "./intel-hex.ts";
