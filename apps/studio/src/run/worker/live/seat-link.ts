// The worker's end of what only a seat in a class mesh says to the server.

import { encodeMessage } from "@ambience/lidl-lang";
import { findProcedure, type Plan } from "@ambience/manifest-model";
import type { AnswerEvent, LiveRequest } from "@ambience/studio-api";
import { type CallOutcome, type CallRequest, readResult } from "@ambience/wasm-node";
import { fromBase64, toBase64 } from "../base64.ts";

/** The server keeps a call's deadline. This is for an answer that was lost with the socket. */
const patienceMillis = 10_000;

export class SeatLink {
  readonly #send: (request: LiveRequest) => void;
  readonly #answers = new Map<number, (answer: AnswerEvent) => void>();
  readonly #boards = new Map<string, boolean>();
  /** A page that is reloaded must not take the last one's answers for its own. */
  #lastId = Date.now();
  /** Only a seat is told of peers. */
  #isSeated = false;

  constructor(send: (request: LiveRequest) => void) {
    this.#send = send;
  }

  /** For an instance on another's node, whose owner this tab is not. */
  async call(plan: Plan, request: CallRequest): Promise<CallOutcome> {
    const { instance } = request;
    const procedure = findProcedure(plan, instance, request.procedure);
    if (!procedure) throw new Error(`The class mesh has no ${instance}.${request.procedure}.`);
    const data = toBase64(encodeMessage(procedure.parameters, request.with));
    const id = ++this.#lastId;
    const began = performance.now();
    const answer = await new Promise<AnswerEvent>((resolve) => {
      this.#answers.set(id, resolve);
      setTimeout(() => resolve({ type: "answer", id, error: "timeout" }), patienceMillis);
      this.#send({ type: "call", id, instance, procedure: procedure.name, data });
    });
    this.#answers.delete(id);
    const micros = Math.round((performance.now() - began) * 1000);
    if ("refusal" in answer) throw new Error(answer.refusal);
    if ("error" in answer) return { ok: false, error: answer.error, micros };
    const value = readResult(procedure, fromBase64(answer.data));
    return value === undefined
      ? { ok: false, error: "failed", micros }
      : { ok: true, value, micros };
  }

  noteAnswer(answer: AnswerEvent): void {
    this.#answers.get(answer.id)?.(answer);
  }

  /** A server that has restarted has forgotten the boards. */
  notePeers(up: string[]): void {
    this.#isSeated = true;
    const isWrong = ([node, isConnected]: [string, boolean]) => up.includes(node) !== isConnected;
    if ([...this.#boards].some(isWrong)) this.#tellBoards();
  }

  noteBoard(node: string, isConnected: boolean): void {
    this.#boards.set(node, isConnected);
    if (this.#isSeated) this.#tellBoards();
  }

  #tellBoards(): void {
    const connected = [...this.#boards]
      .filter(([, isConnected]) => isConnected)
      .map(([node]) => node);
    this.#send({ type: "boards", connected });
  }
}
