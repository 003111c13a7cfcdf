// Carries a sealed package to its board. The board keeps all the state, and each step follows from
// what it last said, so a courier that starts afresh goes on where another stopped.

import { delay } from "@ambience/basics";
import type { Value } from "@ambience/lidl-lang";
import type { Plan, PlannedNode } from "@ambience/manifest-model";
import {
  describeUpdate,
  HEADER_BYTES,
  PIECE_BYTES,
  pieceOf,
  type UpdateDescription,
  UpdateFormatError,
} from "./package-format.ts";
import { type Refusal, refusals, whyReverted } from "./reasons.ts";
import {
  type BoardCall,
  type BoardStatus,
  type Revert,
  readStatus,
  type SlotStatus,
  updatedBoard,
  updaterRequest,
} from "./status.ts";

const PAUSE_MILLISECONDS = 250;
/** An image that has lost its link is silent for all of its trial, and then the board reboots. */
const TRIALS_OF_PATIENCE = 2;
/** A board that answers, and loses its place this often without getting further, is given up. */
const MOST_SETBACKS = 20;

export interface UpdateOptions {
  /** Makes it reject after the call in hand. The board keeps what it has. */
  signal?: AbortSignal | undefined;
  /** In bytes. */
  onProgress?: ((progress: { sent: number; total: number }) => void) | undefined;
}

export type UpdateResult =
  | { outcome: "confirmed"; status: BoardStatus }
  | { outcome: "refused"; code: Refusal; reason: string }
  | { outcome: "reverted"; code: Revert; reason: string }
  /** The same package may be brought again. */
  | { outcome: "unreachable"; code: "silent" | "no_updater" | "no_progress"; reason: string };

/** Resolves once the board runs the package's image for good, or will not. */
export async function updateBoard(
  call: BoardCall,
  plan: Plan,
  node: string,
  sealed: Uint8Array,
  options: UpdateOptions = {},
): Promise<UpdateResult> {
  try {
    return await new Courier(call, plan, updatedBoard(plan, node), sealed, options).deliver();
  } catch (error) {
    if (error instanceof Ending) return error.result;
    if (!(error instanceof UpdateFormatError)) throw error;
    return { outcome: "refused", code: error.code, reason: error.message };
  }
}

class Ending extends Error {
  readonly result: UpdateResult;

  constructor(result: Exclude<UpdateResult, { outcome: "confirmed" }>) {
    super(result.reason);
    this.result = result;
  }
}

class Courier {
  readonly #call: BoardCall;
  readonly #plan: Plan;
  readonly #board: PlannedNode;
  readonly #sealed: Uint8Array;
  readonly #update: UpdateDescription;
  readonly #options: UpdateOptions;
  #silentMicros = 0;
  #furthest = 0;
  #setbacks = 0;

  constructor(
    call: BoardCall,
    plan: Plan,
    board: PlannedNode,
    sealed: Uint8Array,
    options: UpdateOptions,
  ) {
    this.#call = call;
    this.#plan = plan;
    this.#board = board;
    this.#sealed = sealed;
    this.#update = describeUpdate(sealed);
    this.#options = options;
  }

  async deliver(): Promise<UpdateResult> {
    while (true) {
      const status = await this.#settledStatus();
      const { spare } = status;
      if (status.identity === this.#update.identity) {
        // This order also ends an earlier one that was left unfinished.
        const isLeftOver = spare.state === "receiving" || spare.state === "interrupted";
        if (isLeftOver && status.sequence < this.#update.sequence) await this.#offer(spare);
        return { outcome: "confirmed", status };
      }
      if (await this.#offer(spare)) await this.#send(await this.#settledStatus());
      if (++this.#setbacks > MOST_SETBACKS) {
        throw this.#unreachable("no_progress", "keeps losing its place in the transfer");
      }
    }
  }

  /** Waits out a reboot and a trial, whichever package they are for. */
  async #settledStatus(): Promise<BoardStatus> {
    while (true) {
      const answer = await this.#ask("status");
      if (answer === undefined) continue;
      const status = readStatus(this.#plan, answer);
      if (!status.isOnTrial && status.spare.state !== "ready") return status;
      await delay(PAUSE_MILLISECONDS);
    }
  }

  #offer(spare: SlotStatus): Promise<boolean> {
    return this.#step(spare, "offer", { header: [...this.#sealed.subarray(0, HEADER_BYTES)] });
  }

  async #send({ spare, spareIndex }: BoardStatus): Promise<void> {
    const { sequence, sizes } = this.#update;
    if (spare.sequence !== sequence) return;
    const { total } = spare;
    for (let offset = spare.sent; offset < total; offset += PIECE_BYTES) {
      this.#noteProgress(offset, total);
      const piece = [...pieceOf(this.#sealed, sizes, spareIndex, offset)];
      if (!(await this.#step(spare, "write", { offset, piece }))) return;
    }
    this.#noteProgress(total, total);
    await this.#step(spare, "install");
  }

  #noteProgress(sent: number, total: number): void {
    if (sent > this.#furthest) [this.#furthest, this.#setbacks] = [sent, 0];
    this.#options.onProgress?.({ sent, total });
  }

  /** False if the board must be asked where it stands. */
  async #step(
    spare: SlotStatus,
    procedure: "offer" | "write" | "install",
    values?: Record<string, Value>,
  ): Promise<boolean> {
    const answer = await this.#ask(procedure, values);
    const { name } = this.#board;
    if (answer === "reverted") {
      const code = spare.state as Revert;
      const reason = `'${name}' went back from the new image: ${whyReverted(code, spare)}.`;
      throw new Ending({ outcome: "reverted", code, reason });
    }
    if (typeof answer === "string" && Object.hasOwn(refusals, answer)) {
      const code = answer as Refusal;
      const reason = `'${name}' refused the package: ${refusals[code]}.`;
      throw new Ending({ outcome: "refused", code, reason });
    }
    return answer === "none";
  }

  /** Undefined if there was no answer, and there is patience left. */
  async #ask(
    procedure: Parameters<typeof updaterRequest>[1],
    values?: Record<string, Value>,
  ): Promise<Value | undefined> {
    this.#options.signal?.throwIfAborted();
    const outcome = await this.#call(updaterRequest(this.#board, procedure, values));
    if (outcome.ok) {
      this.#silentMicros = 0;
      return outcome.value;
    }
    if (outcome.error === "incompatible" || outcome.error === "denied") {
      const problem = "has no updater that its gateway may call, so it must be flashed by hand";
      throw this.#unreachable("no_updater", problem);
    }
    this.#silentMicros += outcome.micros + 1000 * PAUSE_MILLISECONDS;
    if (this.#silentMicros > TRIALS_OF_PATIENCE * this.#update.trialMicros) {
      const seconds = Math.round(this.#silentMicros / 1e6);
      throw this.#unreachable("silent", `has not answered for ${seconds} s`);
    }
    await delay(PAUSE_MILLISECONDS);
    return undefined;
  }

  #unreachable(code: "silent" | "no_updater" | "no_progress", problem: string): Ending {
    return new Ending({
      outcome: "unreachable",
      code,
      reason: `'${this.#board.name}' ${problem}.`,
    });
  }
}
