import type { Readable } from "node:stream";
import { unlessAborted } from "@ambience/basics";
import type { ProgramEnding, SandboxedProgram } from "@ambience/image-builder/sandbox";
import type { Plan } from "@ambience/manifest-model";
import type { GuestCall, HostAnswer } from "@ambience/wasm-node";
import type { RemoteKernel } from "../hosting/invited-host.ts";
import { withDeadline } from "../waiting.ts";
import {
  backlogLimitBytes,
  type FromProcess,
  fromBase64,
  type ToProcess,
  toBase64,
} from "./messages.ts";
import { Throttle } from "./throttle.ts";

const memoryBytes = 256 << 20;
const bootSeconds = 60;
/** A message of 4 MiB, in base64. */
const longestLine = 6 << 20;
/** A node keeps a call's deadline. This is for an answer that was dropped on its way. */
const lostAnswerSeconds = 3;

export interface ProcessListener {
  onOwner(node: string, message: Uint8Array): void;
  onFrame(node: string, network: string, neighbour: string, frame: Uint8Array): void;
  /** It ended without being asked to. */
  onLost(error: Error): void;
}

/** The sandboxed process of a confined cluster, seen from the server. */
export class ConfinedProcess {
  readonly #throttle: Throttle;
  readonly #listener: ProcessListener;
  readonly #life = new AbortController();
  readonly #answers = new Map<number, (answer: HostAnswer) => void>();
  #starting: Promise<SandboxedProgram> | undefined;
  #program: SandboxedProgram | undefined;
  #onBooted = () => {};
  #lastId = 0;

  constructor(bytesPerSecond: number, listener: ProcessListener) {
    this.#throttle = new Throttle(bytesPerSecond);
    this.#listener = listener;
  }

  async boot(plan: Plan, images: ReadonlyMap<string, Uint8Array>): Promise<void> {
    const { signal } = this.#life;
    const limits = { memoryBytes, timeMs: Infinity, cpuSeconds: Infinity, outputBytes: Infinity };
    this.#starting = import("@ambience/image-builder/sandbox").then(({ startSandboxed }) =>
      startSandboxed(new URL("./main.ts", import.meta.url), { limits, signal }),
    );
    const program = await this.#starting;
    this.#program = program;
    void program.ended.then((ending) => this.#lose(describe(ending)));
    this.#read(program.output);
    const booted = new Promise<void>((resolve) => {
      this.#onBooted = resolve;
    });
    this.#send({
      type: "boot",
      names: [...plan.networks, ...plan.nodes].map(({ name }) => name),
      images: [...images].map(([node, image]) => [node, toBase64(image)]),
    });
    const late = () => `The nodes on the lab's server did not start in ${bootSeconds} s.`;
    await withDeadline(unlessAborted(booted, signal), bootSeconds, late);
  }

  kernelOf(node: string): RemoteKernel {
    return {
      receiveFrame: (network, neighbour, frame) =>
        this.#send({ type: "frame", node, network, neighbour, data: toBase64(frame) }),
      receiveOwner: (message) => this.#send({ type: "owner", node, data: toBase64(message) }),
      restart: () => this.#send({ type: "restart", node }),
    };
  }

  callAsGuest(node: string, call: GuestCall): Promise<HostAnswer> {
    const id = ++this.#lastId;
    const { instance, procedure, withinMicros } = call;
    const bytes = { data: toBase64(call.arguments), credentials: toBase64(call.credentials) };
    const answer = new Promise<HostAnswer>((resolve) => this.#answers.set(id, resolve));
    this.#send({ type: "call", id, node, instance, procedure, withinMicros, ...bytes });
    return withDeadline(answer, withinMicros / 1e6 + lostAnswerSeconds, () => "")
      .catch((): HostAnswer => ({ ok: false, error: "timeout" }))
      .finally(() => this.#answers.delete(id));
  }

  async stop(): Promise<void> {
    this.#end(new Error("The cluster has stopped."));
    await (await this.#starting?.catch(() => undefined))?.ended;
  }

  #end(error: Error): void {
    this.#life.abort(error);
    for (const settle of this.#answers.values()) settle({ ok: false, error: "crashed" });
  }

  #lose(what: string): void {
    if (this.#life.signal.aborted) return;
    const error = new Error(`The nodes on the lab's server ${what}.`);
    this.#end(error);
    this.#listener.onLost(error);
  }

  #send(message: ToProcess): void {
    const input = this.#program?.input;
    if (!input?.writable || input.writableLength > backlogLimitBytes) return;
    input.write(`${JSON.stringify(message)}\n`);
  }

  /** Not with `readline`, which would hold a line of any length. */
  #read(output: Readable): void {
    let rest = "";
    output.setEncoding("utf8").on("data", (text: string) => {
      if (this.#life.signal.aborted) return;
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      try {
        if (rest.length > longestLine) throw new RangeError();
        for (const line of lines) {
          this.#throttle.charge(output, line.length);
          this.#receive(JSON.parse(line));
        }
      } catch {
        this.#lose("sent something that cannot be read");
      }
    });
  }

  #receive(message: FromProcess): void {
    if (message.type === "booted") this.#onBooted();
    else if (message.type === "owner")
      this.#listener.onOwner(message.node, fromBase64(message.data));
    else if (message.type === "frame") {
      const { node, network, neighbour, data } = message;
      this.#listener.onFrame(node, network, neighbour, fromBase64(data));
    } else {
      const { id, error, data } = message;
      this.#answers.get(id)?.(
        error ? { ok: false, error } : { ok: true, result: fromBase64(data) },
      );
    }
  }
}

/** Its error stream is left out, as it may say something of the server. */
function describe({ reason }: ProgramEnding): string {
  return reason === "memory"
    ? `needed more than their ${memoryBytes >> 20} MiB. Give the groups less memory, or simulate it`
    : "stopped unexpectedly";
}
