format: 1

networks:
  usb: { kind: serial }

nodes:
  board: { platform: microbit-v2, networks: [usb] }
  hub: { platform: nodejs, networks: [usb] }

groups:
  front: { node: board }
  back: { node: board }
  drivers: { node: board, kernel: true }

instances:
  near: { service: worker, in: front }
  far: { service: worker, in: back }
  driver: { service: worker, in: drivers }
  to-near: { service: relay, in: front, deps: { next: near } }
  to-far: { service: relay, in: front, deps: { next: far } }
  to-driver: { service: relay, in: front, deps: { next: driver } }
  from-hub: { service: relay, in: hub, deps: { next: far } }
  ashore: { service: worker, in: hub }
  to-ashore: { service: relay, in: front, deps: { next: ashore } }
