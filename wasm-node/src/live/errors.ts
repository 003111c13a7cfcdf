// Why a live owner cannot ask a node.

import type { Plan } from "@ambience/manifest-model";

export class UnpluggedError extends Error {
  constructor({ nodes }: Plan, node: string) {
    super(
      nodes.find(({ name }) => name === node)?.platform.name === "browser"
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
