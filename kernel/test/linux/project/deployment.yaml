format: 1

nodes:
  one: { platform: linux }

groups:
  kept: { node: one }
  wild: { node: one, memory: 64MiB, backoff: 10ms }
  calm: { node: one }

instances:
  keeper: { service: keeper, in: kept }
  unwired: { service: keeper, in: kept }
  rogue: { service: rogue, in: wild, deps: { keeper: keeper } }
  bystander: { service: rogue, in: calm, deps: { keeper: keeper } }
