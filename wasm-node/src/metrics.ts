export interface HeapUse {
  bytes: number;
  peakBytes: number;
}

/** Counted since the node booted or the group was replaced, over all of the group's lives. */
export interface GroupMetrics {
  group: string;
  /** Served to their end. One that was under way when the group crashed counts as an error. */
  calls: number;
  errors: number;
  /** From a call's arrival in the group to its answer, added up. */
  totalLatencyMicros: number;
  worstLatencyMicros: number;
  heap: HeapUse;
  /** Calls that wait for the group, or are being served. */
  queued: number;
  peakQueued: number;
  restarts: number;
  /** False from a crash until it has been started again. */
  isUp: boolean;
}

export interface NodeMetrics {
  node: string;
  /** Since the node booted, on its own clock. */
  uptimeMicros: number;
  kernelHeap: HeapUse;
  groups: GroupMetrics[];
}
