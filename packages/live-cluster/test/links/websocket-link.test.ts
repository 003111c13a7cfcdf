import { on, once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocketLink } from "@ambience/wasm-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";

test("a WebSocket is kept while it answers, and is replaced when it falls silent", async () => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const connections = on(server, "connection");
  const received: string[] = [];
  const listener = new WebSocketLink((from, frame) => received.push(`${from} ${frame}`));
  const caller = new WebSocketLink(() => {});
  const dialled: WebSocket[] = [];
  onTestFinished(() => {
    vi.useRealTimers();
    caller.close();
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  const accept = async () => {
    const [socket]: WebSocket[] = (await connections.next()).value;
    listener.accept("tab", socket);
    await once(dialled[dialled.length - 1], "open");
    return socket;
  };

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  caller.dial("hub", () => {
    dialled.push(new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`));
    return dialled[dialled.length - 1];
  });
  const first = await accept();
  for (let beat = 0; beat < 10; beat++) {
    vi.advanceTimersByTime(1000);
    await once(dialled[0], "message");
  }
  expect(dialled).toHaveLength(1);

  first.pause();
  caller.send("hub", Uint8Array.of(1));
  vi.advanceTimersByTime(4100);
  const second = await accept();
  caller.send("hub", Uint8Array.of(2));
  await once(second, "message");
  // What was stuck in the first would now be out of order.
  first.resume();
  await once(first, "close");
  expect(received).toEqual(["tab 2"]);
});
