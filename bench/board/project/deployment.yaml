format: 1

nodes:
  board: { platform: nrf52840-dk }

groups:
  clients: { node: board }
  servers: { node: board }

instances:
  client: { service: client, in: clients, deps: { server: server } }
  server: { service: server, in: servers }
