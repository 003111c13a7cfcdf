import { setTimeout as sleep } from "node:timers/promises";
import { REBOOT_MILLISECONDS } from "@ambience/wasm-node";

/** Between two lives of a node. Its callers count on it to tell what the first cannot have run. */
export const stayDown = () => sleep(REBOOT_MILLISECONDS);
