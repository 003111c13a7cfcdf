// A serial port does not say what is behind it, so the device is asked.

import { type Announcement, parseReport } from "../owner/reports.ts";
import { identifyPacket, readAnnouncement } from "../owner/seals.ts";
import { XBeeLine, xbeeFrameTypes } from "./links/xbee-api.ts";
import { SerialLine } from "./serial-line.ts";

export interface Greeter {
  /** The bytes to write, as often as it takes. They change nothing in the device. */
  question: Uint8Array;
  receive(bytes: Uint8Array): void;
}

export interface GreeterListener {
  /** Hears the answer to the question, and from then on all that a board announces. */
  onAnswer(announcement?: Announcement): void;
  /** Hears of every sound packet. Another program's output makes none. */
  onPacket(): void;
}

export function greetBoard({ onAnswer, onPacket }: GreeterListener): Greeter {
  const id = 1 + Math.floor(Math.random() * 2 ** 31);
  let hasAnswered = false;
  const line = new SerialLine((channel, packet) => {
    onPacket();
    const announcement = channel === "owner" ? readAnnouncement(packet) : undefined;
    const report = announcement && parseReport(announcement.message);
    if (report?.type !== "identity") return;
    // Until then, it may be what an earlier image left in the probe's buffer.
    hasAnswered ||= announcement?.unheard === id;
    if (hasAnswered) onAnswer({ nodeId: report.nodeId, identity: report.identity });
  });
  return {
    question: SerialLine.encode("owner", identifyPacket(id)),
    receive: (bytes) => line.receive(bytes),
  };
}

/** Reads the module's address, which only one in API mode and at the right speed gives. */
export function greetXBee({ onAnswer, onPacket }: GreeterListener): Greeter {
  const { atCommand, atResponse } = xbeeFrameTypes;
  const id = 2;
  const line = new XBeeLine(([type, answered]) => {
    onPacket();
    if (type === atResponse && answered === id) onAnswer();
  });
  return {
    question: XBeeLine.encode([atCommand, id, ...new TextEncoder().encode("MY")]),
    receive: (bytes) => line.receive(bytes),
  };
}
