// The program that runs a confined cluster's wasm nodes. It has its standard input and output, and
// nothing else.

import { createInterface } from "node:readline";
import { LiveNode } from "@ambience/wasm-node";
import {
  backlogLimitBytes,
  type FromProcess,
  fromBase64,
  type ToProcess,
  toBase64,
} from "./messages.ts";

const nodes = new Map<string, LiveNode>();

function tell(message: FromProcess): void {
  if (process.stdout.writableLength > backlogLimitBytes) return;
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

async function boot({ names, images }: Extract<ToProcess, { type: "boot" }>): Promise<void> {
  for (const [node, image] of images) {
    const started = await LiveNode.start({
      plan: { nodes: names.map((name) => ({ name })) },
      image: fromBase64(image),
      sendFrame: (network, neighbour, frame) =>
        tell({ type: "frame", node, network, neighbour, data: toBase64(frame) }),
      sendOwner: (message) => tell({ type: "owner", node, data: toBase64(message) }),
    });
    nodes.set(node, started);
  }
  tell({ type: "booted" });
}

async function call(node: LiveNode, request: Extract<ToProcess, { type: "call" }>): Promise<void> {
  const { id, data, credentials } = request;
  const guest = { ...request, arguments: fromBase64(data), credentials: fromBase64(credentials) };
  const answer = await node.callAsGuest(guest);
  if (answer.ok) tell({ type: "answer", id, data: toBase64(answer.result) });
  else tell({ type: "answer", id, data: "", error: answer.error });
}

function receive(message: ToProcess): void {
  if (message.type === "boot") return void boot(message);
  const node = nodes.get(message.node);
  if (!node) return;
  if (message.type === "restart") node.restart();
  else if (message.type === "call") void call(node, message);
  else if (message.type === "owner") node.receiveOwner(fromBase64(message.data));
  else node.receiveFrame(message.network, message.neighbour, fromBase64(message.data));
}

createInterface({ input: process.stdin })
  .on("line", (line) => receive(JSON.parse(line)))
  // The system closes it however the parent ends, so even a SIGKILL leaves no orphan.
  .on("close", () => process.exit());

process.on("uncaughtException", (error) => {
  console.error(String(error));
  process.exit(1);
});
