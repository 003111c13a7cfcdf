format: 1

nodes:
  box: { platform: x86-64-vm }

groups:
  servers: { node: box, watchdog: 60s }
  clients: { node: box, memory: 4MiB, watchdog: 60s }

instances:
  keeper: { service: keeper, in: servers }
  rogue: { service: rogue, in: clients, deps: { keeper: keeper } }
