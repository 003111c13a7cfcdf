import type { ChildProcess, SpawnOptions } from "node:child_process";
import type { Duplex } from "node:stream";
import type { ByteStream } from "@ambience/wasm-node";
import type { KeptFiles } from "../files/kept-files.ts";
import { byteStreamOf } from "../wires/byte-stream.ts";
import type { HostListener } from "./host.ts";

const keptOutput = 500;

/** A node's process has its serial lines and XBee modules on the descriptors from here up. */
export const firstLineDescriptor = 4;

/** The file of its storage comes after them. */
export const storageDescriptor = (lines: string[]) => firstLineDescriptor + lines.length;

/** And then that of its revoked tokens. */
export const revokedDescriptor = (lines: string[]) => storageDescriptor(lines) + 1;

type Stdio = "ignore" | "pipe" | "ipc" | number;

/** `control` is descriptor 3. */
export function childOptions(
  console: Stdio,
  control: Stdio,
  lines: string[],
  { storage, revoked }: KeptFiles,
): SpawnOptions & { stdio: Stdio[] } {
  const pipes = lines.map(() => "pipe" as const);
  return {
    stdio: [console, console, "pipe", control, ...pipes, storage, revoked],
    // Ctrl-C is for the parent, which then stops its nodes in order.
    detached: process.platform !== "win32",
  };
}

/** One life of one node's process, seen from its parent. */
export class Child {
  /** Resolves with how it ended. */
  readonly ended: Promise<string>;
  readonly #process: ChildProcess;
  readonly #lines = new Map<string, ByteStream>();
  #isKilled = false;

  /** The process was started with `childOptions` for these `lines`. */
  constructor(process: ChildProcess, lines: string[], listener: HostListener) {
    this.#process = process;
    for (const [index, network] of lines.entries()) {
      const line = byteStreamOf(process.stdio[firstLineDescriptor + index] as Duplex);
      line.onBytes((bytes) => listener.onBytes(network, bytes));
      this.#lines.set(network, line);
    }
    this.ended = this.#whyItEnds();
    void this.ended.then((reason) => this.#isKilled || listener.onLost(reason));
  }

  /** Lost if the process is gone, as on a line to a node that is off. */
  receiveBytes(network: string, bytes: Uint8Array): void {
    this.#lines.get(network)?.write(bytes);
  }

  /** It needs no warning: its stores are made to outlast being cut off at any moment. */
  async kill(): Promise<void> {
    this.#isKilled = true;
    this.#process.kill("SIGKILL");
    await this.ended;
  }

  #whyItEnds(): Promise<string> {
    let output = "";
    this.#process.stderr?.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(0, keptOutput);
    });
    return new Promise((resolve) => {
      this.#process.on("error", (error) => resolve(`its process did not start (${error.message})`));
      this.#process.on("exit", (status, signal) => {
        const said = output.trim() && ` (${output.trim()})`;
        resolve(`its process ended with ${signal ?? `status ${status}`}${said}`);
      });
    });
  }
}
