# Two motion sensors: either one triggers the camera.
format: 1

networks:
  field: { kind: xbee, latency: 5ms, loss: 2% }
  lan: { kind: udp }
  internet: { kind: udp, latency: 20ms }
  web: { kind: websocket, latency: 10ms }

nodes:
  motion:
    platform: nrf52840-dk
    networks: [field]
    devices:
      motion: { scene: 1 }
  camera:
    platform: stm32f746-disco
    networks: [field, lan]
    devices:
      camera: { scene: 1 }
      motion: { scene: 1 }
  edge: { platform: x86-64-vm, networks: [lan, internet] }
  cloud: { platform: nodejs, networks: [internet, web] }
  ranger: { platform: browser, networks: [web] }

groups:
  store: { node: cloud }

instances:
  sentry:
    service: sentry
    in: motion
    deps: { pir: local.motion, light: local.led, camera: capture }
  sentry2:
    service: sentry
    in: camera
    deps: { pir: local.motion, light: local.led, camera: capture }
  capture:
    service: photographer
    in: camera
    deps: { camera: local.camera, next: detection }
  detection:
    service: detector
    in: camera
    deps: { next: recognition }
  recognition:
    service: recognizer
    in: edge
    deps: { database: database }
  database:
    service: database
    in: store
    deps: { log: log, viewer: dashboard }
  log:
    service: append_log
    in: store
    deps: { storage: local.storage }
  dashboard:
    service: dashboard
    in: ranger
    deps: { panel: local.panel, database: database, camera: capture }
