import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import type { Duplex } from "node:stream";
import { isatty, ReadStream } from "node:tty";
import { errorCode } from "@ambience/basics";

const openFaults: Record<string, string> = {
  ENOENT: "there is no such device",
  EACCES: "this user may not use it",
  EBUSY: "another program is using it",
};

/** A port keeps what its last user set, and `raw` leaves the second row alone. */
const settings = [
  ...["115200", "raw", "-echo", "-iexten"],
  ...["cs8", "-cstopb", "-parenb", "clocal", "cread", "-crtscts"],
];

/** Merely opening some devices has an effect, so a manifest may name only these. */
export function isSerialDevice(path: string): boolean {
  return /^\/dev\/((tty[A-Z.]|cu\.|rfcomm|serial\/by-(id|path)\/)[\w.:-]+|pts\/\d+)$/.test(path);
}

/** At 115,200 baud, 8N1, with every byte passed as it is. */
export function openSerialDevice(path: string): Duplex {
  const refuse = (reason: string) => new Error(`${path} cannot be opened: ${reason}.`);
  let descriptor: number;
  try {
    descriptor = openTerminal(path);
  } catch (error) {
    throw refuse(openFaults[errorCode(error) ?? ""] ?? String(error));
  }
  // Node cannot set a speed, and its raw mode would turn LF into CRLF.
  if (!isatty(descriptor) || spawnSync("stty", settings, { stdio: [descriptor] }).status !== 0) {
    closeSync(descriptor);
    throw refuse("it is not a serial port that runs at 115200 baud");
  }
  return terminalStream(descriptor);
}

export function openTerminal(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
}

/** Takes over the descriptor. The stream closes when the device goes. */
export function terminalStream(descriptor: number): Duplex {
  const stream = new ReadStream(descriptor, { writable: true }).on("error", () => {});
  // Where it can, libuv opens the terminal again, and would leave ours open for ever.
  if (Reflect.get(stream, "_handle").fd !== descriptor) closeSync(descriptor);
  return stream;
}
