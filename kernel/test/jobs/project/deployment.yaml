format: 1
networks:
  wire: { kind: serial }
nodes:
  near: { platform: nodejs, networks: [wire] }
  far: { platform: nodejs, networks: [wire] }
groups:
  shared: { node: near }
instances:
  boss: { service: boss, in: shared, deps: { helper: helper } }
  blocker: { service: blocker, in: shared, deps: { helper: helper } }
  helper: { service: helper, in: near }
