// The test project with `worker` on a sleeper, and what is seen of its frames and its wakings.

import type { SentFrame } from "@ambience/wasm-node";
import { inject, kindOf } from "../support/eavesdropper.ts";
import { simulate } from "../support/projects.ts";
import { seconds, trial } from "../support/trial.ts";

export interface Layout {
  sleep?: string;
  /** Of both networks. */
  faults?: string;
  air?: string;
  /** The node of `front`. */
  client?: "near" | "hub" | "owl";
}

/** `near` reaches `far` through `hub`. So does `owl`, which sleeps too. */
export function fieldOf({ sleep = "every: 10s, awake: 50ms", ...rest }: Layout = {}) {
  const { faults = "", air = "radio", client = "near" } = rest;
  return trial(
    `format: 1
networks:
  line: { kind: serial, bandwidth: 1Mbps, ${faults} }
  air: { kind: ${air}, ${faults} }
nodes:
  near: { platform: nodejs, networks: [line] }
  hub: { platform: microbit-v2, networks: [line, air] }
  far: { platform: microbit-v2, networks: { air: { role: serves } }, sleep: { ${sleep} } }
  owl: { platform: microbit-v2, networks: [line], sleep: { every: 7s, awake: 30ms } }
instances:
  front: { service: front, in: ${client}, deps: { worker: worker } }
  worker: { service: worker, in: far, config: { suffix: "?!" } }
`.replace(client === "owl" ? /^ {2}near:.*\n/m : /^ {2}owl:.*\n/m, ""),
  );
}

/** It starts once the call that `front` makes at its start is over, with `far` asleep. */
export async function watched(files: Map<string, string>, seed = 1) {
  const frames: SentFrame[] = [];
  const options = { onFrame: (frame: SentFrame) => frames.push(frame) };
  const run = await simulate(files, seed, undefined, options);
  const { simulation, events } = run;
  const until = (at: number) => simulation.wait(seconds(at) - simulation.micros);
  const sent = (from: string, kind: string) =>
    frames.filter((frame) => frame.from === from && kindOf(frame) === kind);
  await until(12);
  frames.length = 0;
  events.length = 0;
  return {
    ...run,
    frames,
    until,
    now: () => simulation.micros / 1e6,
    /** Leaves time alone. Gives the value or the error, and when the call ended, in seconds. */
    ask: (procedure: string, values = {}, within = 60) =>
      new Promise<{ gave: unknown; at: number }>((resolve) => {
        const request = { instance: "worker", procedure, with: values, as: "front" };
        simulation.open({ ...request, withinMicros: seconds(within) }, (outcome) =>
          resolve({
            gave: outcome.ok ? outcome.value : outcome.error,
            at: simulation.micros / 1e6,
          }),
        );
      }),
    sent,
    /** Each as its start and its length, in seconds. */
    wakings(node = "far") {
      const own = events.filter((event) => event.type === "listening" && event.node === node);
      return own.flatMap(({ isListening, micros }, index) =>
        isListening ? { at: micros / 1e6, length: (own[index + 1]?.micros - micros) / 1e6 } : [],
      );
    },
    /** Runs time in small steps, until `from` has sent that many such frames. */
    async untilSent(from: string, kind: string, count: number) {
      const end = simulation.micros + seconds(1);
      while (sent(from, kind).length < count) {
        if (simulation.micros > end) throw new Error(`${from} sent no ${kind}.`);
        await simulation.wait(100);
      }
    },
    inject: (frame: SentFrame, changes: Partial<SentFrame> = {}) =>
      inject(simulation, { ...frame, ...changes }),
    listed: async (holder = "hub") => (await run.call(`${holder}.registry.list`))[0],
  };
}

export function withByte(frame: SentFrame, at: number, value = frame.bytes.at(at) ^ 1) {
  return { ...frame, bytes: frame.bytes.with(at, value) };
}
