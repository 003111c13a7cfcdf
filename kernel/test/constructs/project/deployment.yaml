format: 1

networks:
  lan: { kind: udp }

nodes:
  here: { platform: linux, networks: [lan] }
  there: { platform: nodejs, networks: [lan] }

groups:
  shared: { node: here }
  near: { node: here }
  far: { node: there }

instances:
  mirror: { service: mirror, in: shared }
  relay: { service: relay, in: shared, deps: { virtual: mirror, default: mirror } }
  spare: { service: mirror, in: far }
  pool: { service: load_balancer, in: near, deps: { first: spare } }
