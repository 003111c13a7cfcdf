// The options with which a cluster tells an onlooker all that it can.

import type { FaultStep, Plan } from "@ambience/manifest-model";
import type { NodeEvent } from "../cluster.ts";
import type { SentFrame } from "../simulation/networks.ts";
import { type Transmission, transmissionOfEvent, transmissionOfFrame } from "./transmission.ts";

/** The largest arguments or result that a node reports. A board's line takes 11 bytes a millisecond. */
const payloadLimits = { simulated: 32 * 1024, board: 128, computer: 4096 };

export interface Onlooker {
  note(event: NodeEvent): void;
  noteTransmission(sent: Transmission): unknown;
  noteFault(fault: FaultStep, micros: number): void;
}

export function watchSimulation(onlooker: Onlooker) {
  return {
    payloadLimit: payloadLimits.simulated,
    onEvent: (event: NodeEvent) => onlooker.note(event),
    onFault: (fault: FaultStep, micros: number) => onlooker.noteFault(fault, micros),
    onFrame(frame: SentFrame) {
      const sent = transmissionOfFrame(frame);
      if (sent) onlooker.noteTransmission(sent);
    },
  };
}

/** Live nodes share no clock, so what they report is timed by its arrival. */
export function watchLive({ nodes }: Plan, onlooker: Onlooker, now: () => number) {
  const boards = new Set(nodes.flatMap(({ name, platform }) => (platform.memory ? name : [])));
  return {
    trace: true,
    payloadLimit: (node: string) => payloadLimits[boards.has(node) ? "board" : "computer"],
    onEvent(reported: NodeEvent) {
      const event = { ...reported, micros: now() };
      onlooker.note(event);
      // What a node hands to its own holder is on no network yet.
      if (event.type !== "sent" || event.to === event.node) return;
      onlooker.noteTransmission(transmissionOfEvent(event));
    },
  };
}

/** Microseconds since it was made. */
export function stopwatch(): () => number {
  const began = performance.now();
  return () => Math.round(1000 * (performance.now() - began));
}
