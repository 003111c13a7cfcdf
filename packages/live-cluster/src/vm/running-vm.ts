import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, ftruncateSync, writeSync } from "node:fs";
import type { Duplex } from "node:stream";
import { vmMebibytes } from "@ambience/image-builder";
import { type Plan, type PlannedNode, vmDiskSize } from "@ambience/manifest-model";
import { cardsOf } from "../ethernet/cards.ts";
import type { KeptFiles } from "../files/kept-files.ts";
import { openNamelessFile } from "../files/nameless-file.ts";
import { keepUntilClosed } from "../hosting/keeper.ts";
import { openOwnerLine } from "../wires/owner-line.ts";
import { watchForPanic } from "./panic-line.ts";
import { qemuCommand } from "./qemu.ts";
import { type VmSettings, withoutKvm } from "./settings.ts";

/** Those below are the console's and the keeper's. */
const descriptors = { image: 5, disk: 6, firstCable: 7 };
const keptOutput = 500;

/** All that a QEMU is started from. */
export interface Machine {
  image: Uint8Array;
  settings: VmSettings;
  /** Those on which it has a card. */
  networks: string[];
  command: string[];
  disk: number;
}

/** Throws a `SetupError` if QEMU is missing. */
export function machineFor(
  { plan, node, image }: { plan: Plan; node: PlannedNode; image: Uint8Array },
  settings: VmSettings,
  kept: KeptFiles,
): Machine {
  const networks = cardsOf(plan, node);
  const qemu = qemuCommand({
    ...settings,
    image: `/dev/fd/${descriptors.image}`,
    mebibytes: vmMebibytes(plan, node),
    disk: `/dev/fd/${descriptors.disk}`,
    isDiskScratch: kept.isScratch,
    cards: networks.map((_, index) => ({
      netdev: `socket,fd=${descriptors.firstCable + index}`,
      mac: macOf(node, index),
    })),
  });
  ftruncateSync(kept.disk, vmDiskSize);
  // The name is for people who read a list of processes.
  const command = [...qemu, "-name", `ambience-vm ${node.name}`];
  return { image, settings, networks, command, disk: kept.disk };
}

/** One QEMU. */
export class RunningVm {
  /** By network: the other end of each card. */
  readonly cables: Map<string, Duplex>;
  /** Resolves when its kernel first speaks to its owner. */
  readonly booted: Promise<void>;
  /** Resolves with why, once its kernel has stopped or QEMU has ended. */
  readonly failed: Promise<string>;
  readonly #keeper: ChildProcess;
  readonly #ended: Promise<string>;
  readonly #sendOwner: (message: Uint8Array) => void;

  constructor(machine: Machine, onOwner: (message: Uint8Array) => void) {
    const keeper = spawnKeeper(machine);
    for (const stream of keeper.stdio) stream?.on("error", () => {});
    const cableAt = (index: number) => keeper.stdio[descriptors.firstCable + index] as Duplex;
    this.cables = new Map(machine.networks.map((network, index) => [network, cableAt(index)]));
    this.#keeper = keeper;
    this.#ended = whyItEnds(keeper, machine.settings);
    let onBooted = () => {};
    this.booted = new Promise((resolve) => {
      onBooted = resolve;
    });
    this.#sendOwner = openOwnerLine(keeper, (message) => {
      onBooted();
      onOwner(message);
    });
    this.failed = new Promise((resolve) => {
      keeper.stdout?.on(
        "data",
        watchForPanic((why) => resolve(`its kernel has stopped: ${why}`)),
      );
      void this.#ended.then(resolve);
    });
  }

  receiveOwner(message: Uint8Array): void {
    this.#sendOwner(message);
  }

  /** As by a loss of power. Resolves once QEMU is gone. */
  async kill(): Promise<void> {
    // The lifeline is among them.
    for (const stream of this.#keeper.stdio) stream?.destroy();
    await this.#ended;
  }
}

function spawnKeeper({ image, disk, networks, command }: Machine): ChildProcess {
  // It has no name, so even a SIGKILL leaves no copy of the node's keys.
  const file = openNamelessFile();
  try {
    writeSync(file, image, 0, image.length, 0);
    const cables = networks.map(() => "pipe" as const);
    return spawn("/bin/sh", ["-c", `${keepUntilClosed} exit $status`, "keeper", ...command], {
      stdio: ["pipe", "pipe", "pipe", "pipe", "ignore", file, disk, ...cables],
      // Ctrl-C is for the parent, which then stops its nodes in order.
      detached: true,
    });
  } finally {
    closeSync(file);
  }
}

async function whyItEnds(keeper: ChildProcess, { accelerator }: VmSettings): Promise<string> {
  let output = "";
  keeper.stderr?.setEncoding("utf8").on("data", (text) => {
    output = (output + text).slice(-keptOutput);
  });
  const [status] = await once(keeper, "close").catch((error: Error) => [error.message]);
  const said = output.trim() && ` (${output.trim().replace(/\s*\n\s*/g, "; ")})`;
  const advice = accelerator === "kvm" && /kvm/i.test(said) ? `. ${withoutKvm}` : "";
  return `QEMU ended with status ${status}${said}${advice}`;
}

/** The kernel gives its cards to its links in the order of their addresses. */
function macOf({ id }: PlannedNode, index: number): string {
  const bytes = Buffer.of(0x02, index, id >>> 24, id >>> 16, id >>> 8, id);
  return bytes.toString("hex").replace(/..\B/g, "$&:");
}
