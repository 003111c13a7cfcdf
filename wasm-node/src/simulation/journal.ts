import type { Value } from "@ambience/lidl-lang";
import type { FaultStep } from "@ambience/manifest-model";
import type { CallRequest } from "../cluster.ts";
import type { Revocation } from "../owner/revocations.ts";
import type { InjectedFrame, Judgement } from "./networks.ts";
import type { TokenCall, TokenOutcome } from "./token-call.ts";

export const maxJournalEntries = 20_000;

/** A scenario's step, less what that expects. */
type StepAction =
  ({ type: "call" } & CallRequest) | { type: "set"; device: string; to: Value } | FaultStep;

/** What tries out access control. No scenario has a step for it. */
type AccessAction =
  | ({ type: "token call" } & TokenCall)
  | ({ type: "revoke" } & Revocation)
  | ({ type: "frame" } & InjectedFrame);

/** Something that the user does to a simulation. */
export type Action = StepAction | AccessAction;

export interface Entry {
  action: Action;
  /** It is done after all else that happens in this microsecond. */
  micros: number;
  /** When the user asked for it: earlier for the release of a button, which follows its press. */
  askedMicros: number;
  /** When a call was answered, or a restarted node came up, if nothing else was done meanwhile. */
  endMicros?: number;
  outcome?: TokenOutcome;
  /** Of a frame: what each node on its way made of it. */
  judgements?: Judgement[];
}

/** All that was done to a simulation, in order of time. With the seed, it decides the whole run. */
export class Journal {
  readonly #entries: Entry[] = [];
  #doneCount = 0;

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get done(): Entry[] {
    return this.#entries.slice(0, this.#doneCount);
  }

  /** Notes that its call was answered, or its node came up. */
  noteEnd(entry: Entry, micros: number): void {
    if (entry === this.#entries[this.#doneCount - 1]) entry.endMicros = micros;
  }

  /** When the first of the entries that are not yet done is due: perhaps never. */
  get nextMicros(): number {
    return this.#entries[this.#doneCount]?.micros ?? Infinity;
  }

  /** Its time is not before that of any entry that is done. */
  add(entry: Entry): void {
    if (this.#entries.length >= maxJournalEntries) {
      throw new Error(`A simulation remembers ${maxJournalEntries} actions. Restart it to go on.`);
    }
    const before = this.#entries.findLastIndex(({ micros }) => micros <= entry.micros);
    this.#entries.splice(before + 1, 0, entry);
  }

  /** The next entry, if it is due by then. It counts as done from now on. */
  take(micros: number): Entry | undefined {
    return this.nextMicros <= micros ? this.#entries[this.#doneCount++] : undefined;
  }

  /** For an entry that turned out to be impossible. */
  dropLastTaken(): void {
    this.#entries.splice(--this.#doneCount, 1);
  }

  /** Forgets what the user asked for after that time. */
  dropAfter(micros: number): void {
    const future = this.#entries.splice(this.#doneCount);
    this.#entries.push(...future.filter(({ askedMicros }) => askedMicros <= micros));
  }

  rewind(): void {
    this.#doneCount = 0;
    for (const entry of this.#entries)
      entry.endMicros = entry.outcome = entry.judgements = undefined;
  }
}
