format: 1

networks:
  air: { kind: radio }
  usb: { kind: serial }

nodes:
  tree:
    platform: microbit-v2
    networks: [air]
    sleep: { every: 4s, awake: 50ms }
  gate: { platform: microbit-v2, networks: [air, usb] } # holds the tree's calls
  house: { platform: nodejs, networks: [usb] }

instances:
  warden:
    service: warden
    in: house
    deps: { thermometer: tree.thermometer, registry: gate.registry }

exports:
  gate.registry: { via: house }
