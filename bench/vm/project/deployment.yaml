format: 1

nodes:
  box: { platform: x86-64-vm }

groups:
  clients: { node: box }
  servers: { node: box }

instances:
  client: { service: client, in: clients, deps: { server: server } }
  server: { service: server, in: servers }
