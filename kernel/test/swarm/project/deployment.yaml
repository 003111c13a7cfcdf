# Tests replace this. It is here so that the folder is a whole project.
format: 1
nodes:
  host: { platform: nodejs }
instances:
  east: { service: server, in: host }
