implements: swarm::work
