implements: swarm::work
needs:
  next: swarm::work
