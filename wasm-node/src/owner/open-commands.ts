import type { Value } from "@ambience/lidl-lang";
import type { CallError } from "@ambience/manifest-model";
import { errorOf } from "../call-status.ts";
import type { CallOutcome } from "../cluster.ts";
import { MESSAGE_HEAD_BYTES } from "./messages.ts";
import type { ReportOf } from "./reports.ts";

const crashed: CallOutcome = { ok: false, error: "crashed", micros: 0 };

type Result = ReportOf<"result">;

/** Ends a command from this side, if it is still open. */
export type Fail = (error: CallError, micros: number) => void;

/** A command that its node answers with a result. */
export interface Command {
  node: string;
  /** Only a call has one. */
  withinMicros?: number;
  /** Its message, given what is left of that. */
  write(leftMicros: number): Uint8Array;
  read(payload: Uint8Array): Value | undefined;
  settle(outcome: CallOutcome): void;
}

interface OpenCommand extends Command {
  /** It waits for the node to announce its boot. */
  isHeld: boolean;
  /** If it began during a drain, which can outlast its deadline. */
  heldSince: number | undefined;
  trace?: number;
}

interface Channels {
  statusOf(node: string): { hasOurKeys: boolean; messageLimit: number } | undefined;
  send(node: string, message: Uint8Array): void;
  micros(): number;
}

/** An owner's open commands, by id. Those to a node that is about to reboot wait for its next life. */
export class OpenCommands {
  readonly #channels: Channels;
  readonly #open = new Map<number, OpenCommand>();
  readonly #rebooting = new Set<string>();
  readonly #draining = new Set<string>();

  constructor(channels: Channels) {
    this.#channels = channels;
  }

  begin(id: number, command: Command): Fail {
    const { node, withinMicros = 0 } = command;
    const fail = (error: CallError, micros: number) =>
      this.#settle(id, { ok: false, error, micros });
    const status = this.#channels.statusOf(node);
    const isHeld = !status || this.#rebooting.has(node);
    const heldSince = this.isDraining(node) ? this.#channels.micros() : undefined;
    this.#open.set(id, { ...command, isHeld, heldSince });
    const message = command.write(withinMicros);
    const size = message.length - MESSAGE_HEAD_BYTES;
    if (size > (status?.messageLimit ?? Infinity)) fail("too_large", 0);
    else if (!isHeld) this.#send(id, node, message);
    return fail;
  }

  /** Later commands wait for the node's next life, unless it answers this one with `busy`. */
  beginDrain(id: number, command: Command): Fail {
    const { node } = command;
    const settle = (outcome: CallOutcome) => {
      if (!outcome.ok && outcome.error === "busy") {
        this.expectNothing(node);
        this.release(node, false);
      }
      command.settle(outcome);
    };
    const fail = this.begin(id, { ...command, settle });
    if (this.#open.has(id)) {
      this.#rebooting.add(node);
      this.#draining.add(node);
    }
    return fail;
  }

  /** Only for a command that a node minds no repeat of. */
  repeat(id: number): void {
    const open = this.#open.get(id);
    if (open && !open.isHeld) this.#send(id, open.node, open.write(0));
  }

  expectReboot(node: string): void {
    this.#rebooting.add(node);
  }

  isDraining(node: string): boolean {
    return this.#draining.has(node);
  }

  /** New commands go straight to it again. It leaves those that wait to `release`. */
  expectNothing(node: string): void {
    this.#rebooting.delete(node);
    this.#draining.delete(node);
  }

  /** Sends those that waited. If the node `hasRestarted`, the others were lost with its last life. */
  release(node: string, hasRestarted: boolean): void {
    // Whoever hears of an end may begin another at once, which is the new life's.
    for (const [id, open] of [...this.#open]) {
      if (open.node !== node || !this.#open.has(id)) continue;
      if (open.isHeld) this.#sendHeld(id, open);
      else if (hasRestarted) this.#settle(id, crashed);
    }
  }

  /** Ends them with `crashed`: the node's, or else all. */
  abandon(node?: string): void {
    for (const [id, open] of this.#open) {
      if (node === undefined || open.node === node) this.#settle(id, crashed);
    }
  }

  noteTrace(node: string, id: number, trace: number): void {
    const open = this.#open.get(id);
    if (open?.node === node) open.trace = trace;
  }

  noteResult(node: string, result: Result): void {
    const open = this.#open.get(result.id);
    if (open?.node === node) this.#settle(result.id, toOutcome(open, result));
  }

  #sendHeld(id: number, open: OpenCommand): void {
    open.isHeld = false;
    const { node, withinMicros, heldSince } = open;
    const waited = heldSince === undefined ? 0 : Math.floor(this.#channels.micros() - heldSince);
    if (withinMicros === undefined) this.#send(id, node, open.write(0));
    else if (waited < withinMicros) this.#send(id, node, open.write(withinMicros - waited));
    else this.#settle(id, { ok: false, error: "timeout", micros: withinMicros });
  }

  #send(id: number, node: string, message: Uint8Array): void {
    if (this.#channels.statusOf(node)?.hasOurKeys) this.#channels.send(node, message);
    else this.#settle(id, { ok: false, error: "denied", micros: 0 });
  }

  #settle(id: number, outcome: CallOutcome): void {
    const open = this.#open.get(id);
    this.#open.delete(id);
    open?.settle(open.trace === undefined ? outcome : { ...outcome, trace: open.trace });
  }
}

function toOutcome({ read }: Command, { elapsed: micros, status, payload }: Result): CallOutcome {
  const error = errorOf(status);
  if (error) return { ok: false, error, micros };
  const value = read(payload);
  return value === undefined ? { ok: false, error: "failed", micros } : { ok: true, value, micros };
}
