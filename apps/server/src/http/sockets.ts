// JSON messages, on WebSockets.

import { isOpen } from "@ambience/wasm-node";
import type { WebSocket } from "@fastify/websocket";
import type { ZodType } from "zod";

/** A tab with this much unread is sent no more, so that it cannot fill our memory. */
const backlogLimitBytes = 16 << 20;

export const toBase64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");

export function sendUnlessBehind(socket: WebSocket | undefined, message: object): void {
  if (isOpen(socket) && socket.bufferedAmount <= backlogLimitBytes) {
    socket.send(JSON.stringify(message));
  }
}

/** A message for many tabs is then held once, however far behind they are. */
const encodings = new WeakMap<object, Buffer>();

function encoded(message: object): Buffer {
  const bytes = encodings.get(message) ?? Buffer.from(JSON.stringify(message));
  encodings.set(message, bytes);
  return bytes;
}

/** For a tab that asks again for all that it has missed once it reconnects. */
export function sendOrHangUp(socket: WebSocket, message: object): void {
  if (socket.bufferedAmount > backlogLimitBytes) socket.terminate();
  else socket.send(encoded(message), { binary: false });
}

export function dismiss(socket: WebSocket | undefined, message: string): void {
  socket?.send(JSON.stringify({ type: "ended", message }));
  socket?.close();
}

/** Undefined if it is not of that shape. */
export function readMessage<T>(shape: ZodType<T>, data: unknown): T | undefined {
  try {
    return shape.parse(JSON.parse(String(data)));
  } catch {
    return undefined;
  }
}
