// What to tell the user when a serial port is of no use.

import type { Plug } from "@ambience/wasm-node";
import { venue } from "../../project/venue.ts";

export type PortFault =
  | { kind: "unsupported" | "refused" | "silent" | "unplugged" }
  /** `node` is absent if the project has none with that id. */
  | { kind: "other-node"; node?: string }
  | { kind: "taken"; by: Plug };

export function titleOf({ node, network }: Plug): string {
  return network === undefined ? node : `${node}'s XBee on ${network}`;
}

export function whyNoWebSerial(): string {
  const instead = `or ${venue.isInLab ? "simulate" : "emulate"} the boards`;
  if (isSecureContext) {
    return `This browser has no Web Serial. Open the studio in Chrome or Edge, ${instead}.`;
  }
  return venue.isInLab
    ? "A board needs HTTPS, and this lab is on plain HTTP. The other nodes run without it."
    : `Web Serial works only on localhost or over HTTPS. Open the studio there, ${instead}.`;
}

/** The browser gives one error for a port that is busy and for one that this user may not open. */
function whyRefused(): string {
  const busy =
    "The serial port cannot be opened. Close any other tab or program that uses it, such as MakeCode or a terminal.";
  return /Linux/.test(navigator.userAgent)
    ? `${busy} If none does, run “sudo usermod -aG dialout $USER” and log in again.`
    : busy;
}

export function adviceFor(plug: Plug, fault: PortFault): string {
  switch (fault.kind) {
    case "unsupported":
      return whyNoWebSerial();
    case "refused":
      return whyRefused();
    case "unplugged":
      return "It was unplugged. Plug it in again, and it reconnects.";
    case "silent":
      return plug.network === undefined
        ? "The board does not answer. Flash it, press its reset button, or choose another port."
        : "The module does not answer. Set its AP to 2 and its BD to 7, or choose another port.";
    case "other-node": {
      const other = fault.node ?? "a node that was renamed, or one of another project";
      return `The board runs ${other}. Flash it as ${plug.node}, or choose another port.`;
    }
    case "taken":
      return `That port leads to ${titleOf(fault.by)}. Choose another.`;
  }
}
