// The keys that deployment.yaml may have.

/** In the order in which a tidy file has them. */
export const sections = [
  "format",
  "security",
  "networks",
  "nodes",
  "groups",
  "instances",
  "imports",
  "exports",
] as const;

export const networkSettings = [
  "cost",
  "mtu",
  "channel",
  "latency",
  "jitter",
  "bandwidth",
  "loss",
  "duplicate",
] as const;

export const groupSettings = ["memory", "watchdog", "backoff"] as const;

/** The keys of each kind of map in a manifest. A device's depend on its kind. */
export const manifestKeys = {
  network: ["kind", ...networkSettings],
  node: ["platform", "networks", "devices", "facts", "security", "sleep", "updates"],
  fact: ["from", "every"],
  security: ["encrypt", "forward_secrecy"],
  link: ["address", "role", "tx", "rx"],
  sleep: ["every", "awake"],
  updates: ["via"],
  group: ["node", "kernel", ...groupSettings],
  instance: ["service", "in", "deps", "config"],
  dependency: ["to", "allow", "where"],
  import: ["implements", "via", "url", "headers", "procedures", "simulated"],
  request: ["method", "path"],
  export: ["via", "port", "address", "tls"],
  tls: ["certificate", "key"],
} as const;
