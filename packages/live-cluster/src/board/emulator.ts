import type { PlannedNode } from "@ambience/manifest-model";
import type { NodeVersion } from "../hosting/host.ts";
import { EmulatedBoard } from "./emulated-board.ts";
import { machineOf } from "./emulation.ts";

export interface FlashedBoard extends NodeVersion {
  node: PlannedNode;
}

export interface EmulatorListener {
  signal: AbortSignal;
  onProgress?: ((message: string) => void) | undefined;
  /** These must be stopped, which ends their Renode. */
  onEnding(boards: string[]): Promise<void>;
  onStarted(flashed: FlashedBoard, board: EmulatedBoard): Promise<void>;
}

/** A cluster's emulated boards. They share one Renode for its clock and air, so they start together. */
export class Emulator {
  readonly #listener: EmulatorListener;
  readonly #wanted = new Map<string, FlashedBoard>();
  readonly #running = new Map<string, EmulatedBoard>();
  #lastRestart: Promise<unknown> = Promise.resolve();
  /** One that has not begun, and so serves every change until it does. */
  #nextRestart: Promise<void> | undefined;

  constructor(listener: EmulatorListener) {
    this.#listener = listener;
  }

  boardOf(node: string): EmulatedBoard | undefined {
    return this.#running.get(node);
  }

  has(node: string): boolean {
    return this.#wanted.has(node);
  }

  /** Whether it has that board, and with an image other than this. */
  needsFlashing(node: string, image: Uint8Array): boolean {
    const held = this.#wanted.get(node)?.image;
    return held !== undefined && Buffer.compare(held, image) !== 0;
  }

  flash(board: FlashedBoard): Promise<void> {
    this.#wanted.set(board.node.name, board);
    return this.#restart();
  }

  /** The board has come by this image itself, and is to have it after a restart too. */
  follow(board: FlashedBoard): void {
    if (this.has(board.node.name)) this.#wanted.set(board.node.name, board);
  }

  remove(node: string): Promise<void> {
    this.#wanted.delete(node);
    return this.#restart();
  }

  #restart(): Promise<void> {
    this.#nextRestart ??= this.#lastRestart.then(() => this.#restartNow());
    this.#lastRestart = this.#nextRestart.catch(() => {});
    return this.#nextRestart;
  }

  async #restartNow(): Promise<void> {
    const { signal, onProgress, onEnding, onStarted } = this.#listener;
    await onEnding([...this.#running.keys()]);
    this.#running.clear();
    this.#nextRestart = undefined;
    const wanted = [...this.#wanted.values()];
    if (wanted.length === 0) return;
    for (const { node } of wanted) onProgress?.(`Starting ${node.name} in the emulator`);
    const machines = wanted.map(({ plan, node, image }) => machineOf(plan, node, image));
    const boards = await EmulatedBoard.startTogether(machines, { onProgress, signal });
    const started = wanted.map((flashed, index) => {
      const board = boards[index] as EmulatedBoard;
      this.#running.set(flashed.node.name, board);
      return onStarted(flashed, board);
    });
    await Promise.all(started);
  }
}
