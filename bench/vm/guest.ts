// What the two guests have in common, the machine above all.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { qemuCommand } from "@ambience/live-cluster";

/** Calls from the client to the server. project/services/server/work.hpp has the work. */
export interface Load {
  bytes: number;
  inFlight: number;
  /** Whether the client rewrites every word, and the server reads every word. */
  whole: boolean;
  /** Linux sends by `vmsplice`, which saves one of its two copies. For one call in flight. */
  spliced?: boolean;
}

export interface Guest {
  /** Asks over the serial console for that many batches, and gives the number of right answers. */
  drive(load: Load, batches: number): Promise<number>;
  stop(): Promise<void>;
}

export interface Image {
  bytes: number;
  /** Resolves once the guest listens. */
  boot(): Promise<Guest>;
}

const MEBIBYTES = 256;
/** A guest that hangs fails the benchmark. */
const LONGEST_MILLISECONDS = 600_000;

export function launchQemu(image: string, ...more: string[]) {
  const [program = "", ...words] = qemuCommand({ image, mebibytes: MEBIBYTES });
  const child = spawn(program, [...words, "-no-reboot", ...more], {
    stdio: ["pipe", "pipe", "inherit"],
    timeout: LONGEST_MILLISECONDS,
  });
  const ended = once(child, "close");
  return {
    input: child.stdin,
    output: child.stdout,
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
