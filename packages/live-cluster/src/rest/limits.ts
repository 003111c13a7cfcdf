/** docs/limits.md states the same numbers. */
export const exportLimits = {
  bodyBytes: 1 << 20,
  headerBytes: 16 << 10,
  /** From one client address, on average and at once. */
  requestsPerSecond: 200,
  burst: 1000,
  connections: 2048,
  connectionsPerClient: 512,
  /** For a TLS handshake, and for a whole request to arrive. */
  arrivalMillis: 10_000,
  /** Between the requests of one connection. */
  idleMillis: 5000,
  usualDeadlineMicros: 5_000_000,
  longestDeadlineMicros: 60_000_000,
};

export type ExportLimits = typeof exportLimits;

export const importLimits = {
  /** Of a request's body, and of a reply's once it is unpacked. */
  bodyBytes: 1 << 20,
  urlLength: 8192,
  /** For each import. */
  openCalls: 64,
  longestMillis: 300_000,
};
