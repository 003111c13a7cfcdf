implements: swarm::client
needs:
  first: swarm::work
  second: swarm::work
