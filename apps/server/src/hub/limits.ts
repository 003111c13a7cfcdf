import { limits } from "@ambience/agent/protocol";

/** docs/limits.md states the same numbers. */
export const hubLimits = {
  agents: 256,
  /** Enrolment codes that are neither used nor expired. */
  openCodes: 64,
  usualCodeSeconds: 3600,
  longestCodeSeconds: 7 * 24 * 3600,
  /** Besides those that are in use. */
  keptReleases: 10,
  /** Built and not started, and likewise waiting to be built. */
  previews: 4,
  logLinesOfANode: 500,
  /** For one agent. */
  openQuestions: 32,
  longestCallMicros: 60_000_000,
  /** An agent that has missed three reports is away. */
  awayMillis: 3 * limits.reportMillis,
  /** A node that is awake, and that its agent has not heard for this long, is silent. */
  silentMillis: 60_000,
};

/** Several agents may share an address, behind one router. */
export const listenerLimits = {
  headerBytes: 8 << 10,
  requestsPerSecond: 200,
  burst: 1000,
  connections: 2048,
  connectionsPerClient: 256,
  arrivalMillis: 20_000,
  /** Longer than between two reports, which then need no new handshake. */
  idleMillis: 30_000,
  longestDeadlineMicros: limits.holdMillis * 1000,
};
