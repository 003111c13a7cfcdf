import { on, once } from "node:events";
import { WebSocket } from "ws";

/** A WebSocket of JSON messages, none of which is missed between two waits. */
export async function connectTo<T>(url: URL, headers: Record<string, string>) {
  const socket = new WebSocket(url, { headers });
  const messages = on(socket, "message", { close: ["close"] });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  /** Skips messages up to the first that is wanted. */
  async function next(isWanted: (message: T) => unknown = () => true): Promise<T> {
    for (let item = await messages.next(); !item.done; item = await messages.next()) {
      const message = JSON.parse(item.value[0]);
      if (isWanted(message)) return message;
    }
    throw new Error(`${url.pathname} closed.`);
  }
  return { socket, next, closed };
}

export type Connection<T> = Awaited<ReturnType<typeof connectTo<T>>>;
