format: 1

nodes:
  box: { platform: linux }

groups:
  clients: { node: box, memory: 64MiB }
  servers: { node: box }

instances:
  server: { service: server, in: servers }
  insider: { service: client, in: servers, deps: { server: server } }
  outsider: { service: client, in: clients, deps: { server: server } }
