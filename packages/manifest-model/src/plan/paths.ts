// A path runs node, network, node, and so on, from a client to its server.

export const nodesOn = (path: readonly string[]) => path.filter((_, at) => at % 2 === 0);

export const networksOn = (path: readonly string[]) => path.filter((_, at) => at % 2 === 1);

/** The nodes between its ends. */
export const forwardersOn = (path: readonly string[]) => nodesOn(path).slice(1, -1);
