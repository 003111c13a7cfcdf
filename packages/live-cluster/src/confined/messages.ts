// What passes between a confined cluster and its one process: JSON lines, with bytes in base64.

import type { CallError } from "@ambience/manifest-model";

/** `node` is the one in the process. */
type Carried =
  | { type: "frame"; node: string; network: string; neighbour: string; data: string }
  | { type: "owner"; node: string; data: string };

export type ToProcess =
  | Carried
  | { type: "boot"; names: string[]; images: [node: string, image: string][] }
  | { type: "restart"; node: string }
  | {
      type: "call";
      id: number;
      node: string;
      instance: number;
      procedure: number;
      data: string;
      credentials: string;
      withinMicros: number;
    };

export type FromProcess =
  Carried | { type: "booted" } | { type: "answer"; id: number; data: string; error?: CallError };

/** Past this much that the other end has not read, messages are lost, as on any link. */
export const backlogLimitBytes = 4 << 20;

export const toBase64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
export const fromBase64 = (text: string) => Buffer.from(text, "base64");
