// The packet that the user is looking at, and what they have done with it.

import type { Judgement } from "@ambience/wasm-node";
import { create } from "zustand";
import { worker } from "../../run/cluster-worker.ts";
import { useRun } from "../../run/state.ts";
import { showTab } from "../../shell/panes.ts";
import { complain, notify } from "../../shell/view.ts";
import { askObserver } from "../asking.ts";
import type { Question } from "../observer.ts";
import { bodyStart, withFlipped } from "./anatomy.ts";
import type { Packet } from "./capture.ts";

export interface Examined {
  packet: Packet;
  /** The one whose bits are shown. */
  byte: number;
  flipped: number[];
  /** Of the last time that it was sent as it now is. */
  judgements?: Judgement[];
}

export const usePackets = create<{ filter: string; examined?: Examined }>(() => ({ filter: "" }));

export const putDown = () => usePackets.setState({ examined: undefined });

// A packet of another run, or of a time that has been gone back from, was never sent.
useRun.subscribe(({ cluster, micros = 0 }, before) => {
  const { examined } = usePackets.getState();
  const isUndone = micros < (before.micros ?? 0) && micros < (examined?.packet.micros ?? 0);
  if (examined && (cluster !== before.cluster || isUndone)) putDown();
});

export async function examine(wanted: Question<"packet">): Promise<void> {
  const packet = await askObserver("packet", wanted);
  if (!packet) return notify("That packet is no longer held. Go back in time to see it.");
  usePackets.setState({
    examined: { packet, byte: Math.min(bodyStart, packet.size - 1), flipped: [] },
  });
  showTab("Packets");
}

function change(changes: Partial<Examined>): void {
  usePackets.setState(({ examined }) => ({ examined: examined && { ...examined, ...changes } }));
}

export const pickByte = (byte: number) => change({ byte });

export function flip(bit: number): void {
  const { flipped = [] } = usePackets.getState().examined ?? {};
  const others = flipped.filter((each) => each !== bit);
  change({ flipped: flipped.includes(bit) ? others : [...others, bit], judgements: undefined });
}

export async function send({ packet, flipped }: Examined): Promise<void> {
  const { network, from, to } = packet;
  const frame = { network, from, to, bytes: withFlipped(packet.bytes, flipped) };
  change({ judgements: undefined });
  const judgements = await worker.ask((host) => host.sendFrame(frame)).catch(complain);
  if (judgements && usePackets.getState().examined?.flipped === flipped) change({ judgements });
}
