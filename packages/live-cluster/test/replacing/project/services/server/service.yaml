implements: steady::serving
needs:
  witness: steady::witnessing
config:
  version: { type: u32, default: 1 }
  pause_ms: { type: u32, default: 1 }
