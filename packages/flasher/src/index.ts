export { toIntelHex } from "./intel-hex.ts";
