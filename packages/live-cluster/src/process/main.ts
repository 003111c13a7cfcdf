// The program of a node's process. It does as its parent says, and ends when its parent does.

import { LinkedNode } from "./linked-node.ts";
import type { FromNode, Request, ToNode } from "./messages.ts";

let node: LinkedNode | undefined;
let requests = Promise.resolve();
let onDrained: (() => void) | undefined;

function tell(message: FromNode): void {
  if (process.connected) process.send?.(message);
}

function drain(): Promise<void> {
  tell({ type: "drain" });
  return new Promise((resolve) => {
    onDrained = resolve;
  });
}

async function answer(request: Request): Promise<void> {
  try {
    if (request.type === "listen") {
      node = new LinkedNode(request.setup, (message) => tell({ type: "owner", message }));
      await node.listen();
    } else if (request.type === "boot") {
      await node?.boot(request.peers);
    } else if (request.type === "replace") {
      await node?.replace(request.next, request.peers, drain);
    } else if (node) {
      node.links.cut = request.networks;
    }
    tell({ type: "done", listening: node?.listening ?? { endpoints: [], exports: [] } });
  } catch (error) {
    tell({ type: "failed", reason: (error as Error).message });
  }
}

process.on("message", (message: ToNode) => {
  if (message.type === "owner") node?.receiveOwner(message.message);
  else if (message.type === "drained") onDrained?.();
  else requests = requests.then(() => answer(message));
});

// The system closes the channel however the parent ends, so even a SIGKILL leaves no orphan.
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();

process.on("uncaughtException", (error) => {
  console.error(String(error));
  process.exit(1);
});
