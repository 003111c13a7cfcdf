format: 1

nodes:
  board: { platform: microbit-v2 }

groups:
  wild: { node: board, memory: 33000B, watchdog: 200ms, backoff: 10ms }
  kept: { node: board, memory: 19KiB, backoff: 10ms }
  other: { node: board, memory: 13KiB, watchdog: 200ms, backoff: 10ms }
  trusted: { node: board, memory: 13KiB, kernel: true }

instances:
  rogue: { service: rogue, in: wild, deps: { keeper: keeper } }
  keeper: { service: keeper, in: kept }
  neighbour: { service: keeper, in: other }
  driver: { service: keeper, in: trusted }
  near: { service: keeper, in: wild }
  limited:
    service: rogue
    in: wild
    deps: { keeper: { to: neighbour, where: { look: len(first) <= 300 } } }
  near-rogue: { service: rogue, in: wild, deps: { keeper: near } }
