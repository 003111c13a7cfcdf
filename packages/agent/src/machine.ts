import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { sha256Of } from "./protocol/index.ts";

/** Names this loopback interface. Each container on a host has one of its own. */
export function machineId(): string {
  return sha256Of(describeLoopback()).slice(0, 32);
}

function describeLoopback(): string {
  try {
    return readFileSync("/proc/sys/kernel/random/boot_id") + readlinkSync("/proc/self/ns/net");
  } catch {
    return hostname();
  }
}
