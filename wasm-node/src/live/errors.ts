// Why a live owner cannot ask a node.

import { findNamed, type Plan } from "@ambience/manifest-model";

export class UnpluggedError extends Error {
  constructor({ nodes }: Plan, node: string) {
    super(
      findNamed(nodes, node)?.platform.name === "browser"
        ? `No tab has joined as ${node}. Its link is in the Access panel.`
        : `The board ${node} is not connected. Plug it in, and press Connect on its card.`,
    );
  }
}

export class StrangerError extends Error {
  constructor(node: string) {
    super(`The board ${node} does not have this project's keys. Flash it again.`);
  }
}
