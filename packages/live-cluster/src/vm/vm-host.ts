import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, ftruncateSync, writeSync } from "node:fs";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { vmMebibytes } from "@ambience/image-builder";
import { type Plan, type PlannedNode, vmDiskSize } from "@ambience/manifest-model";
import { SerialLine } from "@ambience/wasm-node";
import { byteStreamOf } from "../byte-stream.ts";
import { cardsOf } from "../ethernet/cards.ts";
import type { Host, HostListener } from "../host.ts";
import { keepUntilClosed } from "../keeper.ts";
import type { KeptFiles } from "../kept-files.ts";
import { openNamelessFile } from "../nameless-file.ts";
import { watchForPanic } from "./panic-line.ts";
import { qemuCommand } from "./qemu.ts";
import { readVmSettings, withoutKvm } from "./settings.ts";

/** Those below are the console's and the keeper's. */
const descriptors = { image: 5, disk: 6, firstCable: 7 };
/** Room for a few of the largest messages. */
const ownerBacklogBytes = 32 << 20;
/** `least_downtime` of kernel/node/port.hpp. */
const downMilliseconds = 100;
const keptOutput = 500;

interface VmListener extends HostListener {
  /** For each of its networks, in each life. */
  onCable(network: string, cable: Duplex): void;
}

interface Life {
  write(bytes: Uint8Array): void;
  end(): Promise<unknown>;
}

/** An `x86-64-vm` node in QEMU. A restart is a new QEMU with the same disk. */
export class VmHost implements Host {
  readonly name: string;
  readonly #listener: VmListener;
  readonly #networks: string[];
  readonly #settings = readVmSettings();
  readonly #command: string[];
  /** The image has no name, so even a SIGKILL leaves no copy of the node's keys. */
  readonly #files: { image: number; disk: number };
  #life: Life | undefined;
  /** Resolves once the last QEMU to be ended is gone. */
  #off: Promise<unknown> | undefined;
  #isStopped = false;

  /** Throws a `SetupError` if QEMU is missing, or cannot be had as the environment asks. */
  constructor(
    plan: Plan,
    node: PlannedNode,
    image: Uint8Array,
    listener: VmListener,
    kept: KeptFiles,
  ) {
    this.name = node.name;
    this.#listener = listener;
    this.#networks = cardsOf(plan, node);
    const command = qemuCommand({
      ...this.#settings,
      image: `/dev/fd/${descriptors.image}`,
      mebibytes: vmMebibytes(plan, node),
      disk: `/dev/fd/${descriptors.disk}`,
      isDiskScratch: kept.isScratch,
      cards: this.#networks.map((_, index) => ({
        netdev: `socket,fd=${descriptors.firstCable + index}`,
        mac: macOf(node, index),
      })),
    });
    // For people who read a list of processes.
    this.#command = [...command, "-name", `ambience-vm ${node.name}`];
    this.#files = { image: openNamelessFile(), disk: kept.disk };
    writeSync(this.#files.image, image, 0, image.length, 0);
    ftruncateSync(this.#files.disk, vmDiskSize);
  }

  boot(): void {
    if (this.#isStopped) return;
    const { image, disk } = this.#files;
    const cables = this.#networks.map(() => "pipe" as const);
    const script = `${keepUntilClosed} exit $status`;
    const keeper = spawn("/bin/sh", ["-c", script, "keeper", ...this.#command], {
      stdio: ["pipe", "pipe", "pipe", "pipe", "ignore", image, disk, ...cables],
      // Ctrl-C is for the parent, which then stops its nodes in order.
      detached: true,
    });
    for (const stream of keeper.stdio) stream?.on("error", () => {});
    for (const [index, network] of this.#networks.entries()) {
      this.#listener.onCable(network, keeper.stdio[descriptors.firstCable + index] as Duplex);
    }
    const ended = this.#whyItEnds(keeper);
    const life = {
      write: byteStreamOf(keeper.stdin as Duplex, ownerBacklogBytes).write,
      end() {
        // The lifeline is among them.
        for (const stream of keeper.stdio) stream?.destroy();
        return ended;
      },
    };
    this.#life = life;
    void ended.then((reason) => this.#life === life && this.#listener.onLost(reason));
    this.#readConsole(keeper);
  }

  receiveOwner(message: Uint8Array): void {
    this.#life?.write(SerialLine.encode("owner", message));
  }

  /** A VM has no serial link. */
  receiveBytes(): void {}

  async restart(): Promise<void> {
    await this.#powerOff();
    await sleep(downMilliseconds);
    // Of two restarts at once, the first has booted it.
    if (!this.#life) this.boot();
  }

  async stop(): Promise<void> {
    if (!this.#isStopped) closeSync(this.#files.image);
    this.#isStopped = true;
    await this.#powerOff();
  }

  async #powerOff(): Promise<void> {
    this.#off = this.#life?.end() ?? this.#off;
    this.#life = undefined;
    await this.#off;
  }

  #readConsole({ stdout }: ChildProcess): void {
    const owner = new SerialLine((channel, message) => {
      if (channel === "owner") this.#listener.onOwner(message);
    });
    const panics = watchForPanic((why) => this.#listener.onLost(`its kernel has stopped: ${why}`));
    stdout?.on("data", (bytes) => owner.receive(bytes)).on("data", panics);
  }

  async #whyItEnds(keeper: ChildProcess): Promise<string> {
    let output = "";
    keeper.stderr?.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-keptOutput);
    });
    const [status] = await once(keeper, "close").catch((error: Error) => [error.message]);
    const said = output.trim() && ` (${output.trim().replace(/\s*\n\s*/g, "; ")})`;
    const advice =
      this.#settings.accelerator === "kvm" && /kvm/i.test(said) ? `. ${withoutKvm}` : "";
    return `QEMU ended with status ${status}${said}${advice}`;
  }
}

/** The kernel gives its cards to its links in the order of their addresses. */
function macOf({ id }: PlannedNode, index: number): string {
  const bytes = Buffer.of(0x02, index, id >>> 24, id >>> 16, id >>> 8, id);
  return bytes.toString("hex").replace(/..\B/g, "$&:");
}
