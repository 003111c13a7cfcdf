import type { ChildProcess } from "node:child_process";
import type { Duplex } from "node:stream";
import { SerialLine } from "@ambience/wasm-node";
import { byteStreamOf } from "./byte-stream.ts";

/** Room for a few of the largest messages. */
const backlogLimitBytes = 32 << 20;

/** The owner's channel of a Linux node or a VM, on its standard streams. Returns what sends to it. */
export function openOwnerLine(
  { stdin, stdout }: ChildProcess,
  onMessage: (message: Uint8Array) => void,
): (message: Uint8Array) => void {
  const line = new SerialLine((channel, message) => {
    if (channel === "owner") onMessage(message);
  });
  stdout?.on("data", (bytes) => line.receive(bytes));
  const input = byteStreamOf(stdin as Duplex, backlogLimitBytes);
  return (message) => input.write(SerialLine.encode("owner", message));
}
