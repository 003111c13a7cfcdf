format: 1

nodes:
  hub: { platform: nodejs }

instances:
  mirror: { service: mirror, in: hub }

exports:
  mirror: { via: hub }
