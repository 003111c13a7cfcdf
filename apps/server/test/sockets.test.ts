import type { WebSocket } from "@fastify/websocket";
import { expect, test } from "vitest";
import { sendOrHangUp } from "../src/http/sockets.ts";

test("a change that many tabs follow is held in memory once", () => {
  const sent: unknown[] = [];
  const tab = { bufferedAmount: 0, send: (data: unknown) => sent.push(data) };
  const change = { path: "README.md" };
  for (const each of [tab, { ...tab }]) sendOrHangUp(each as unknown as WebSocket, change);
  expect(sent[0]).toEqual(Buffer.from('{"path":"README.md"}'));
  expect(sent[1]).toBe(sent[0]);
});
