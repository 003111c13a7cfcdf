format: 1

networks:
  lan: { kind: udp }
  field: { kind: udp }

# `edge` is two hops from `hub`.
nodes:
  hub: { platform: nodejs, networks: [lan] }
  middle: { platform: nodejs, networks: [lan, field] }
  edge: { platform: nodejs, networks: [field] }

instances:
  near: { service: echo, in: hub }
  far: { service: echo, in: edge }
  hidden: { service: echo, in: hub }
  relay:
    service: relay
    in: edge
    deps:
      shop: { to: shop, where: { order: amount != 13 } }

imports:
  shop:
    implements: rest::shop
    via: hub
    url: http://127.0.0.1:8090/v1
    headers: { X-Key: "${AMBIENCE_SECRET_SHOP}" }
    procedures:
      find: { method: GET, path: "/items/{name}" }
    simulated:
      find: { name: seeds, price: 2.5 }

exports:
  near: { via: hub }
  far: { via: hub }
  relay:
    via: middle
    tls: { certificate: certificate.pem, key: key.pem }
