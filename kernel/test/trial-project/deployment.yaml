format: 1

nodes:
  one: { platform: nodejs }

instances:
  front: { service: front, in: one, deps: { worker: worker } }
  worker: { service: worker, in: one }
