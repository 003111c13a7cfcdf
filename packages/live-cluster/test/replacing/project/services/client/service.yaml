implements: steady::calling
needs:
  server: steady::serving
config:
  version: { type: u32, default: 1 }
