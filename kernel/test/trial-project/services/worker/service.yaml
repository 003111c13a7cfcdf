implements: trial::work
config:
  suffix: { type: string, default: "!" }
